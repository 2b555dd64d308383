// Prepares a user's picture for the robot.

export interface Picture { image: HTMLCanvasElement; base64: string }

const fileLimitMB = 64;
const longestSide = 2400; // pixels
const longestPNG = 2 << 20; // characters

/** Turns a picture upright, lays it on white and shrinks it, so that the page and the robot count the same pixels. Returns text on error. */
export async function preparePicture(file: File): Promise<Picture | string> {
  if (file.size > fileLimitMB << 20) return `That picture is over the limit of ${fileLimitMB.toFixed(0)} MB; make it smaller`;
  const bitmap = await createImageBitmap(file).catch(() => undefined);
  const image = document.createElement("canvas");
  const pen = image.getContext("2d");
  if (!bitmap || !pen) return "This browser cannot show that file; save it as PNG or JPEG";
  const shrink = Math.min(1, longestSide / Math.max(bitmap.width, bitmap.height));
  Object.assign(image, { width: Math.ceil(bitmap.width * shrink), height: Math.ceil(bitmap.height * shrink) });
  Object.assign(pen, { fillStyle: "white", imageSmoothingQuality: "high" });
  pen.fillRect(0, 0, image.width, image.height);
  pen.drawImage(bitmap, 0, 0, image.width, image.height);
  bitmap.close();
  const png = image.toDataURL("image/png");
  const link = png.length <= longestPNG ? png : image.toDataURL("image/jpeg", 0.9);
  return { image, base64: link.slice(link.indexOf(",") + 1) };
}

export const fromBase64 = (text: string): Blob => new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]);
