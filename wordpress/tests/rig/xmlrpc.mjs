const escape = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

function value(item) {
  if (Array.isArray(item)) return `<value><array><data>${item.map(value).join("")}</data></array></value>`;
  if (typeof item !== "object") return `<value><string>${escape(String(item))}</string></value>`;
  const members = Object.entries(item).map(([name, member]) => `<member><name>${name}</name>${value(member)}</member>`);
  return `<value><struct>${members.join("")}</struct></value>`;
}

/** `method` goes into the XML as it is written. */
export function call(visitor, method, ...parameters) {
  const params = parameters.map((item) => `<param>${value(item)}</param>`).join("");
  const body = `<?xml version="1.0"?><methodCall><methodName>${method}</methodName><params>${params}</params></methodCall>`;
  return visitor.request("POST", "/xmlrpc.php", { body, headers: { "Content-Type": "text/xml" } });
}
