/** A forge takes a title of 255 characters. The default leaves room for a draft's prefix. */
export function fitTitle(title: string, most = 250): string {
  const characters = [...title];
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : title;
}
