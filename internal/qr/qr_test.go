package qr

import (
	"bytes"
	"image/png"
	"strings"
	"testing"
)

func TestTheTerminalAndThePageShowTheSameCode(t *testing.T) {
	const link = "https://bank.example.org/approvals/enrol#NQQS4EFG4JGGI5WB7CG6EKOSBK"
	image, err := png.Decode(bytes.NewReader(PNG(link)))
	if err != nil {
		t.Fatal(err)
	}
	lines, size := strings.Split(Text(link), "\n"), image.Bounds().Dx()
	for y := range size {
		for x, letter := range []rune(lines[y/2]) {
			light, _, _, _ := image.At(x, y).RGBA()
			if drawn := letter == '█' || letter == []rune("▀▄")[y%2]; drawn != (light > 0) {
				t.Fatalf("they differ at %d, %d of %d", x, y, size)
			}
		}
	}
}
