import * as shapes from "./shapes.js";

/** Like GitLab, it sends the secret itself, and does not wait for the receiver. */
export function emit(world, project, kind, payload = {}) {
  const body = JSON.stringify({ object_kind: kind, project: shapes.project(world, project), ...payload });
  for (const { url, token } of project.hooks) {
    const headers = { "content-type": "application/json", "x-gitlab-token": token };
    fetch(url, { method: "POST", headers, body }).catch(() => {});
  }
}

const kindOf = ({ collection }) => (collection === "issues" ? "issue" : "merge_request");

/** A change to its own fields, unlike a note, always moves `updated_at`. */
export function changed(world, it) {
  it.updatedAt = world.stamp();
  announce(world, it);
}

export const announce = (world, it) => emit(world, it.project, kindOf(it), { object_attributes: { iid: it.iid } });

export const noted = (world, it, { id }) =>
  emit(world, it.project, "note", { object_attributes: { id }, [kindOf(it)]: { iid: it.iid } });
