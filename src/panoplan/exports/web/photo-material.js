// Paint that looks into a 360° photo from where its camera stood.

import {
  LinearMipmapNearestFilter,
  Matrix3,
  Matrix4,
  RepeatWrapping,
  ShaderMaterial,
  Texture,
  Vector3,
} from "three";

/**
 * @import { IUniform } from "three"
 * @import { Viewpoint } from "#python"
 */

const PHOTO = `
const float PI = 3.14159265359;
uniform sampler2D photo;
uniform bool hasPhoto;
uniform vec3 photoPosition;
uniform mat3 toLevel;
uniform mat3 levelling;

vec3 photoAt(vec3 levelDirection) {
  vec3 d = levelDirection * levelling;
  vec2 uv = 0.5 + vec2(atan(d.x, d.y) / 2.0, -atan(d.z, length(d.xy))) / PI;
  // Without rounding off the jump at the seam, a blurred line would run down it.
  vec2 across = dFdx(uv), down = dFdy(uv);
  return textureGrad(photo, uv, across - round(across), down - round(down)).rgb;
}`;

/**
 * Whoever makes one calls `dispose` on it in the end.
 * @param {ImageBitmap | HTMLImageElement} image A whole sphere, as it lies in the photo's file.
 */
export function photoTexture(image) {
  const settings = { flipY: false, wrapS: RepeatWrapping, minFilter: LinearMipmapNearestFilter };
  return Object.assign(new Texture(image), settings, { needsUpdate: true });
}

/** Its fragment shader can use what `PHOTO` declares. */
export class PhotoMaterial extends ShaderMaterial {
  /**
   * @param {string} vertexShader
   * @param {string} fragmentShader
   * @param {Record<string, IUniform>} uniforms
   */
  constructor(vertexShader, fragmentShader, uniforms) {
    super({
      vertexShader,
      fragmentShader: PHOTO + fragmentShader,
      uniforms: {
        photo: { value: null },
        hasPhoto: { value: false },
        photoPosition: { value: new Vector3() },
        toLevel: { value: new Matrix3() },
        levelling: { value: new Matrix3() },
        ...uniforms,
      },
    });
  }

  /**
   * @param {Texture | null} texture
   * @param {Viewpoint | null} viewpoint
   */
  setPhoto(texture, viewpoint) {
    const { photo, hasPhoto, photoPosition, toLevel, levelling } = this.uniforms;
    photo.value = texture;
    hasPhoto.value = Boolean(texture && viewpoint);
    if (!viewpoint) return;
    photoPosition.value.fromArray(viewpoint.position);
    toLevel.value.setFromMatrix4(new Matrix4().makeRotationZ(viewpoint.heading));
    levelling.value.set(...viewpoint.levelling.flat());
  }
}
