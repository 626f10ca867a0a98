// The `graph` operation's reply as notes that know their neighbours, and the groups that colour them.

export const HUES = 10;

export const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** `notes` are the best linked first, after the centre if there is one. `links` has each linked pair once. */
export function modelOf({ nodes, edges }, centreId) {
  const byId = new Map();
  for (const { id, title, type, file_path: path } of nodes) {
    const [folders, words] = [path.split("/").slice(0, -1), folded(`${title} ${path}`)];
    byId.set(id, { id, title, type, path, folders, words, x: 0, y: 0, to: [], from: [], near: new Set() });
  }
  const links = [];
  for (const edge of edges) {
    const [source, target] = [byId.get(edge.source), byId.get(edge.target)];
    source.to.push({ note: target, type: edge.type });
    target.from.push({ note: source, type: edge.type });
    if (!source.near.has(target)) links.push([source, target]);
    source.near.add(target);
    target.near.add(source);
  }
  const centre = byId.get(centreId);
  const notes = [...byId.values()].sort((a, b) => (b === centre) - (a === centre) || b.near.size - a.near.size);
  notes.forEach((note, place) => Object.assign(note, { place, radius: Math.min(3.5 + Math.sqrt(note.near.size), 14) }));
  return { notes, links, centre };
}

/** Gives each note its `hue`, and returns the groups, largest first. The smallest ones share the last hue. */
export function colour(notes, by) {
  // A folder that holds every note tells none apart.
  let depth = 0;
  while (notes.every(({ folders }) => depth < folders.length && folders[depth] === notes[0].folders[depth])) depth++;
  const nameOf = ({ type, folders }) => (by === "type" ? type : (folders[depth] ?? folders.at(-1) ?? "Top folder"));
  const groups = [...Map.groupBy(notes, nameOf)].map(([name, members]) => ({ name, members }));
  groups.sort((a, b) => b.members.length - a.members.length);
  if (groups.length > HUES) {
    const rest = groups.splice(HUES - 1);
    groups.push({ name: `${rest.length} others`, members: rest.flatMap(({ members }) => members) });
  }
  groups.forEach(({ members }, hue) => members.forEach((note) => (note.hue = hue)));
  return groups;
}
