import { expect, test } from "vitest";
import { endpointOf, matchesHost } from "../../src/hosts.js";
import { proxyFor } from "../../src/outbound.js";
import { permittedAddresses } from "../../src/workspace/network/allow-list.js";
import { isUnder, masked } from "../../src/workspace/network/forward.js";

test.each([
  ["example.com", "https://EXAMPLE.com./a", true],
  ["example.com", "https://www.example.com", false],
  ["example.com", "https://example.com.evil.invalid", false],
  ["example.com", "https://example.com@evil.invalid", false],
  ["*.example.com", "https://a.b.example.com", true],
  ["*.example.com", "https://badexample.com", false],
  ["example.com:8443", "https://example.com", false],
  ["example.com:443", "https://example.com", true],
  ["10.0.0.0/8", "http://10.1.2.3:81", true],
  ["10.0.0.0/8", "http://[fd00::1]", false],
  ["10.0.0.5:80", "http://0xa000005", true],
  ["[fd00::1]:80", "http://[fd00:0::1]", true],
  ["https://example.com", "https://example.com", false],
])("the entry %s allows %s: %s", (pattern, url, allows) => {
  expect(matchesHost(pattern, endpointOf(new URL(url)))).toBe(allows);
});

test("of a name's addresses, a private one or the machine's own is permitted only if it is listed", () => {
  const own = "93.184.216.1";
  const inside = `127.0.0.1 0.0.0.0 10.0.0.5 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 ${own}
    :: ::1 fe80::1 fd00::1 ::ffff:127.0.0.1 64:ff9b::a00:5 2002:a00:5::`.split(/\s+/);
  const outside = ["93.184.216.2", "2606:2800::1"];
  const permitted = (list) => permittedAddresses(list, [...inside, ...outside], 443, [own]);
  expect(permitted(["example.com", "10.0.0.5:80"])).toEqual(outside);
  expect(permitted(["10.0.0.5", "192.168.0.0/16"])).toEqual(["10.0.0.5", "192.168.1.1", ...outside]);
});

test.each([
  ["/npm", true],
  ["/npm/@acme%2fcart/-/cart-1.0.0..tgz", true],
  ["/npm-other/a", false],
  ["/npm/%2e%2e/user", false],
  ["/npm/a%2F..%2F..%2Fuser", false],
  ["/npm/..%5cuser", false],
  ["/npm/..;/user", false],
  ["/npm/%252e%252e/user", false],
])("%s is under /npm: %s", (path, under) => {
  expect(isUnder(new URL(`https://example.com${path}`), new URL("https://example.com/npm"))).toBe(under);
});

test("a secret is masked wherever a stream is cut, and other bytes pass unchanged", async () => {
  const whole = Buffer.from("é a-secret a-sec");
  for (let cut = 0; cut <= whole.length; cut++) {
    const pieces = [];
    for await (const piece of masked([whole.subarray(0, cut), whole.subarray(cut)], ["a-secret"])) pieces.push(piece);
    expect(Buffer.concat(pieces).toString()).toBe("é ******** a-sec");
  }
});

test.each([
  ["https://git.example.com", "", "http://secure:3128"],
  ["http://git.example.com", "", "http://plain:3128"],
  ["https://git.example.com", "localhost, .example.com", null],
  ["https://git.example.com", "example.com", null],
  ["https://git.example.com", "ample.com,git.example.com:8443", "http://secure:3128"],
  ["https://10.1.1.1", "10.0.0.0/8", null],
  ["https://git.example.com", "*", null],
])("the proxy for %s with NO_PROXY=%s is %s", (url, NO_PROXY, proxy) => {
  expect(proxyFor(new URL(url), { HTTPS_PROXY: "secure:3128", http_proxy: "http://plain:3128", NO_PROXY })).toBe(proxy);
});
