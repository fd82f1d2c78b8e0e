// Package qr draws an address as a QR code, for a phone's camera.
package qr

import "github.com/skip2/go-qrcode"

// PNG has one pixel for each module, so it must be scaled up without smoothing.
// It is empty for a text of more than 2,953 bytes.
func PNG(text string) []byte {
	image, _ := qrcode.Encode(text, qrcode.Low, -1)
	return image
}

// Text is for a terminal with light letters. It is empty where PNG is.
func Text(text string) string {
	code, err := qrcode.New(text, qrcode.Low)
	if err != nil {
		return ""
	}
	return code.ToSmallString(false)
}
