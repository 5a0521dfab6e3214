// Tells whether the picture has changed, from a small copy of it, so that a still table need hardly be sent.

const LONG_SIDE = 192;
/** Of 255. Each pixel of the copy is the mean of about a hundred, so noise stays well below this. */
const LEAST_CHANGE = 14;

export class Motion {
  #canvas = document.createElement("canvas");
  /** @type {Uint8ClampedArray} */
  #reference = new Uint8ClampedArray();

  /**
   * Since the last time that it said so.
   * @param {HTMLVideoElement} video
   * @returns {boolean}
   */
  hasChanged(video) {
    const scale = LONG_SIDE / Math.max(video.videoWidth, video.videoHeight);
    const width = (this.#canvas.width = Math.ceil(video.videoWidth * scale));
    const height = (this.#canvas.height = Math.ceil(video.videoHeight * scale));
    const context = this.#canvas.getContext("2d");
    if (!context) {
      return true;
    }
    context.imageSmoothingQuality = "high";
    context.drawImage(video, 0, 0, width, height);
    const pixels = context.getImageData(0, 0, width, height).data;
    const hasChanged = pixels.some((value, index) => Math.abs(value - (this.#reference[index] ?? -255)) > LEAST_CHANGE);
    if (hasChanged) {
      this.#reference = pixels;
    }
    return hasChanged;
  }
}
