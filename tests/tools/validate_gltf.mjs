// Prints the Khronos validator's issues for the GLB on standard input, as JSON.
import { buffer } from "node:stream/consumers";
import validator from "gltf-validator";

const report = await validator.validateBytes(new Uint8Array(await buffer(process.stdin)));
console.log(JSON.stringify(report.issues));
