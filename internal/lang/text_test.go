package lang

import "testing"

func TestBothLanguagesAreFilledAndJoined(t *testing.T) {
	order := New("Order %d", "Auftrag %d").With(7)
	got := Join(New("%s waits.", "%s wartet.").With(order), Text{}, New("100% sure.", "100% sicher."))
	if want := New("Order 7 waits. 100% sure.", "Auftrag 7 wartet. 100% sicher."); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
