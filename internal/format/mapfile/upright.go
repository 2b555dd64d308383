package mapfile

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/draw"
)

// Upright decodes a picture, and turns it as a viewer would. A phone stores a photograph as its sensor lay,
// and notes in the EXIF data which side is up. Maps are not turned, since map_server does not do so.
func Upright(data []byte) (image.Image, error) {
	img, err := decodeBytes(data)
	orientation := exifOrientation(data)
	if err != nil || orientation < 2 || orientation > 8 {
		return img, err
	}
	stored := image.NewRGBA(image.Rectangle{Max: img.Bounds().Size()})
	draw.Draw(stored, stored.Rect, img, img.Bounds().Min, draw.Src)
	size := stored.Rect.Max
	transposed := orientation >= 5
	mirrorX := orientation == 2 || orientation == 3 || orientation >= 7
	mirrorY := orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7
	upright := image.NewRGBA(stored.Rect)
	if transposed {
		upright.Rect.Max = image.Pt(size.Y, size.X)
		upright.Stride = 4 * size.Y
	}
	for y := range size.Y {
		for x := range size.X {
			to := image.Pt(x, y)
			if mirrorX {
				to.X = size.X - 1 - x
			}
			if mirrorY {
				to.Y = size.Y - 1 - y
			}
			if transposed {
				to = image.Pt(to.Y, to.X)
			}
			upright.SetRGBA(to.X, to.Y, stored.RGBAAt(x, y))
		}
	}
	return upright, nil
}

// exifOrientation returns the orientation tag of a JPEG, or 0.
func exifOrientation(data []byte) uint16 {
	const orientationTag, entrySize = 0x0112, 12
	_, tiff, found := bytes.Cut(data[:min(len(data), 1<<17)], []byte("Exif\x00\x00"))
	if !found || len(tiff) < 8 || !bytes.HasPrefix(data, []byte{0xff, 0xd8}) {
		return 0
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := tiff[min(order.Uint32(tiff[4:]), uint32(len(tiff)-2)):]
	entries := directory[2:]
	for range min(int(order.Uint16(directory)), len(entries)/entrySize) {
		if order.Uint16(entries) == orientationTag {
			return order.Uint16(entries[8:])
		}
		entries = entries[entrySize:]
	}
	return 0
}
