// Unpacks the page's script and starts it. An export holds this file as it is.

const packed = await fetch(document.getElementById("packed")?.textContent ?? "");
const unpacked = packed.body?.pipeThrough(new DecompressionStream("gzip"));
const text = await new Response(unpacked).text();
document.body.append(Object.assign(document.createElement("script"), { type: "module", text }));

export {};
