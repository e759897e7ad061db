// A WebGL canvas with one program, whose fragment shader can look into the levelled photo.

import { html } from "./dom.js";

const HEADER = "#version 300 es\nprecision highp float;\n";

const PHOTO = `
const float PI = 3.14159265359;
uniform sampler2D photo;
uniform mat3 unlevel;

vec3 photoAt(vec3 levelDirection) {
  vec3 d = unlevel * levelDirection;
  vec2 uv = 0.5 + vec2(atan(d.x, d.y) / 2.0, -atan(d.z, length(d.xy))) / PI;
  // Without rounding off the jump at the seam, a blurred line would run down it.
  vec2 across = dFdx(uv), down = dFdy(uv);
  return textureGrad(photo, uv, across - round(across), down - round(down)).rgb;
}`;

export class Painter {
  #sources;
  #program = null;
  #uniforms = new Map();
  #image = null;
  #uploaded = null;

  constructor(view, vertexShader, fragmentShader, options) {
    this.view = view;
    this.#sources = [HEADER + vertexShader, HEADER + PHOTO + fragmentShader];
    this.canvas = html("canvas");
    this.gl = this.canvas.getContext("webgl2", options);
    const apology = "This view needs WebGL 2, which is turned off in this browser.";
    view.element.prepend(this.gl ? this.canvas : html("p", { class: "no-webgl" }, apology));
    this.canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    this.canvas.addEventListener("webglcontextrestored", () => {
      this.#program = this.#uploaded = null;
      view.redraw();
    });
  }

  get hasPhoto() {
    return this.#image !== null;
  }

  /** A whole sphere as it lies in the photo's file, or null. */
  setPhoto(image) {
    this.#image = image;
    this.view.redraw();
  }

  /** Clears the canvas and readies the program. Returns null if nothing can be drawn. */
  begin(levelling) {
    const { gl, canvas, view } = this;
    if (!gl || gl.isContextLost()) return null;
    const size = [view.width, view.height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    gl.viewport(0, 0, ...size);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    if (!levelling) return null;
    if (!this.#program) this.#compile();
    if (this.#image && this.#image !== this.#uploaded) this.#uploadPhoto();
    // WebGL reads a matrix by columns, which transposes the rotation and so inverts it.
    gl.uniformMatrix3fv(this.uniform("unlevel"), false, levelling.flat());
    return gl;
  }

  uniform(name) {
    if (!this.#uniforms.has(name)) {
      this.#uniforms.set(name, this.gl.getUniformLocation(this.#program, name));
    }
    return this.#uniforms.get(name);
  }

  setAxes({ right, up, ahead }) {
    this.gl.uniformMatrix3fv(this.uniform("axes"), false, [...right, ...up, ...ahead]);
  }

  setPositions(numbers) {
    this.gl.bufferData(this.gl.ARRAY_BUFFER, new Float32Array(numbers), this.gl.DYNAMIC_DRAW);
  }

  /** A row of numbers that the shader reads as the sampler `table`. */
  setTable(numbers) {
    const { gl } = this;
    gl.activeTexture(gl.TEXTURE1);
    const data = new Float32Array(numbers);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.R32F, numbers.length, 1, 0, gl.RED, gl.FLOAT, data);
  }

  #compile() {
    const { gl } = this;
    const program = gl.createProgram();
    [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((type, index) => {
      const shader = gl.createShader(type);
      gl.shaderSource(shader, this.#sources[index]);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    });
    gl.bindAttribLocation(program, 0, "position");
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
      throw new Error(gl.getProgramInfoLog(program));
    }
    gl.useProgram(program);
    this.#program = program;
    this.#uniforms.clear();
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
    for (const slot of [gl.TEXTURE0, gl.TEXTURE1]) {
      gl.activeTexture(slot);
      gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    }
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    gl.uniform1i(this.uniform("table"), 1);
  }

  #uploadPhoto() {
    const { gl } = this;
    gl.activeTexture(gl.TEXTURE0);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, this.#image);
    gl.generateMipmap(gl.TEXTURE_2D);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
    this.#uploaded = this.#image;
  }
}
