package owner

import "testing"

func TestATextCellStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": `"'=1+1"`, "+49 561": `"'+49 561"`, "-2+3": `"'-2+3"`, "@SUM(A1)": `"'@SUM(A1)"`, "＝1": `"'＝1"`, `"=1`: `"'""=1"`,
		`a";=1;"`: `"a"";=1;"""`, "a,=1+1": `"a, =1+1"`, `a,"@x`: `"a, ""@x"`, "50,- EUR": `"50,- EUR"`,
		"0815": `"'0815"`, "2026-11": `"'2026-11"`, "12/2026": `"'12/2026"`, "1E5": `"'1E5"`, "Mai 2026": `"'Mai 2026"`,
		"12345678901234567890": `"'12345678901234567890"`,
		"4711":                 `"4711"`, "Miete Mai 2026": `"Miete Mai 2026"`, "Maier": `"Maier"`, "Müller; Söhne": `"Müller; Söhne"`, "": "",
	} {
		if got := textCell(text); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}
