package hibiscus

import (
	"maps"
	"strings"
	"testing"
)

func TestPurposeIsInOnePiece(t *testing.T) {
	for _, c := range []struct{ lines, found, want string }{
		{lines: "Rechnung 2026-0815 Schreibt|isch und Stühle|dritte Zeile", want: "Rechnung 2026-0815 Schreibtisch und Stühle dritte Zeile"},
		{lines: "Brötchen, Gebäck und Süßspe|isen", want: "Brötchen, Gebäck und Süßspeisen"},
		{lines: "EREF+4711 MREF+M-1 SVWZ+Strom", found: "Strom", want: "Strom"},
		{lines: "Miete EREF: 4711 IBAN: DE00", found: "Miete", want: "Miete"},
		{lines: "EREF+4711-2026 MREF+M-12 SV|WZ+Strom ABWA+Stadtwerke", want: "Strom"},
		{lines: "EREF+4711 SVWZ+Strom ABWE+Mara", found: "Strom ABWE+Mara", want: "Strom"},
		{lines: "EREF+4711 MREF+M-1 SVWZ+", want: ""},
		{lines: "Kino + Pizza", want: "Kino + Pizza"},
		{lines: "KURS AEROBIC+YOGA JANUAR", found: "KURS AERO", want: "KURS AEROBIC+YOGA JANUAR"},
		{lines: "SVWZ+KURS AEROBIC+TRAINING", found: "KURS AERO", want: "KURS AEROBIC+TRAINING"},
		{lines: "BEITRAG FUER DEN KURS: AERO|BIC+YOGA", want: "BEITRAG FUER DEN KURS: AEROBIC+YOGA"},
		{lines: "REISE ZIMBABWE+SAMBIA", want: "REISE ZIMBABWE+SAMBIA"},
		{lines: "SPENDE PAKISTAN: 123456", found: "SPENDE PAKIS", want: "SPENDE PAKISTAN: 123456"},
		{lines: "NO DEBT+STRESS, BIC: Stifte", want: "NO DEBT+STRESS, BIC: Stifte"},
		{lines: "An IBAN: DE37 9995 0000", found: "An", want: "An IBAN: DE37 9995 0000"},
		{lines: "SVWZ+BIC:MUSTDEM0XXX|IBAN:DE37999500000000002001| Beleg 7 TAN: 123456", want: "Beleg 7"},
	} {
		var lines []any
		for line := range strings.SplitSeq(c.lines, "|") {
			lines = append(lines, line)
		}
		if c.found == "" {
			c.found = strings.ReplaceAll(c.lines, "|", " ")
		}
		if got := readBookingText(&fields{row: row{"zweck": c.found, "zweck_raw": lines}}).purpose; got != c.want {
			t.Errorf("%q gives %q, want %q", c.lines, got, c.want)
		}
	}
}

func bookingWith(lines string, more row) Transaction {
	var raw []any
	for line := range strings.SplitSeq(lines, "|") {
		raw = append(raw, line)
	}
	r := row{"betrag": "-1,00", "zweck_raw": raw}
	maps.Copy(r, more)
	t := readTransaction(&fields{row: r})
	t.Amount = 0
	return t
}

func TestWhatStandsBehindTheTags(t *testing.T) {
	const creditor = "DE98ZZZ09999999999"
	debit := Transaction{Purpose: "Strom", EndToEndID: "E-1", MandateID: "M-A", CreditorID: creditor, DirectDebit: true}
	for _, c := range []struct {
		lines string
		more  row
		want  Transaction
	}{
		{"SVWZ+2026-11-02T10.15 Debit|k.1 2028-12|ABWA+Gartenmarkt Lindner//K|assel/DE", nil,
			Transaction{Purpose: "2026-11-02T10.15 Debitk.1 2028-12", UltimateParty: "Gartenmarkt Lindner//Kassel/DE", Card: true}},
		{"SVWZ+MITGLIEDSBEITRAG VEREI|ABWE+KASSE", nil, Transaction{Purpose: "MITGLIEDSBEITRAG VEREI", UltimateParty: "KASSE"}},
		{"EREF+RE-2026-0815", nil, Transaction{EndToEndID: "RE-2026-0815"}},
		{"EREF+E-1 MREF+M-A CRED+" + creditor + " SVWZ+Strom", nil, debit},
		{"EREF+E-1MREF+M-ACRED+" + creditor + "SVWZ+Strom", nil, debit},
		{"Strom EREF: E-1 MREF: M-A CRED: " + creditor + " IBAN: DE37999500000000002001 BIC: MUSTDEM0", row{"empfaenger_konto": "2001"},
			Transaction{IBAN: "2001", Purpose: "Strom", EndToEndID: "E-1", MandateID: "M-A", CreditorID: creditor, DirectDebit: true}},
		{"Anna Kino IBAN: DE379995000|00000002001 BIC: MUSTDEM0", nil, Transaction{Purpose: "Anna Kino", TaggedIBAN: "DE37999500000000002001"}},
		{"", row{"gvcode": "159", "betrag": "1,00", "valuta": "1970-01-02"}, Transaction{Returned: true, ValueDate: unixEpoch + 1}},
		{"EREF+NOTPROVIDED|KREF+MCP1-261223-abcdef01-X", row{"customer_ref": "KREF+"}, Transaction{CustomerRef: "MCP1-261223-abcdef01-X"}},
		{"KREF+MCP1-261223-abcdef01-X", row{"customer_ref": "MCP1-261223-abcd"}, Transaction{CustomerRef: "MCP1-261223-abcdef01-X"}},
		{"EREF+4711-2026-0000-0001 SV|WZ+Strom", row{"endtoendid": "4711-2026-0000-0001 SVWZ+Strom"}, Transaction{Purpose: "Strom", EndToEndID: "4711-2026-0000-0001"}},
		{"Siehe EREF: 9", row{"endtoendid": "E-1", "customer_ref": "NONREF"}, Transaction{Purpose: "Siehe", EndToEndID: "E-1"}},
		{"", row{"gvcode": "105"}, Transaction{DirectDebit: true}},
		{"", row{"art": "FOLGELASTSCHRIFT"}, Transaction{Kind: "FOLGELASTSCHRIFT", DirectDebit: true}},
		{"", row{"art": "Rücklastschrift", "betrag": "1,00"}, Transaction{Kind: "Rücklastschrift"}},
		{"MREF+OFFLINE", row{"gvcode": "106"}, Transaction{MandateID: "OFFLINE", Card: true}},
		{"BAUMARKT NORD|KASSEL 411111******1111", nil, Transaction{Purpose: "BAUMARKT NORD KASSEL 411111******1111", UltimateParty: "BAUMARKT NORD"}},
		{"", row{"valuta": "morgen", "saldo": "1.236123062E7"}, Transaction{Balance: 12_361_230_62}},
		{"", row{"zweck": "Miete"}, Transaction{Purpose: "Miete"}},
	} {
		if got := bookingWith(c.lines, c.more); got != c.want {
			t.Errorf("%q %v gives\n%+v, want\n%+v", c.lines, c.more, got, c.want)
		}
	}
}

func FuzzBookingText(f *testing.F) {
	f.Add("EREF+1 MREF:2|SVWZ+BIC:MUSTDEM0 TAN1:2")
	f.Fuzz(func(t *testing.T, lines string) {
		got := bookingWith(lines, nil)
		if !strings.ContainsAny(lines, "+:|") && got.Purpose != strings.TrimSpace(lines) {
			t.Errorf("%q has no tag, and gives %q", lines, got.Purpose)
		}
	})
}
