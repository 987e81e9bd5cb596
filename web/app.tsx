import { QueryClientProvider } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { type Access, useAccess } from "./data/access.js";
import { type Connection, ConnectionContext, connect } from "./data/connection.js";
import { Shell } from "./shell.js";
import { SignedOut } from "./signed-out.js";

/** All that was read lives in the connection, and goes with it. */
function SignedIn({ access }: { access: Access & { signedIn: true } }) {
  const [connection, setConnection] = useState<Connection>();
  useEffect(() => {
    const stop = new AbortController();
    setConnection(connect(access.token, stop.signal));
    return () => stop.abort();
  }, [access.token]);

  return (
    connection && (
      <ConnectionContext value={connection}>
        <QueryClientProvider client={connection.queries}>
          <Shell />
        </QueryClientProvider>
      </ConnectionContext>
    )
  );
}

export function App() {
  const access = useAccess();
  return access.signedIn ? <SignedIn key={access.token} access={access} /> : <SignedOut />;
}
