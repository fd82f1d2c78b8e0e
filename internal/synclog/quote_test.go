package synclog

import (
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

func TestAQuoteHoldsNoSecret(t *testing.T) {
	for said, want := range map[string]string{
		"9210:Deckung fehlt. (3: CustomMsg.GV.UebSEPA1) org.kapott.hbci.status.HBCIStatus": "9210 Deckung fehlt.",
		"9210:Deckung fehlt.\n\tat org.kapott.hbci.Dialog":                                 "9210 Deckung fehlt.",
		"9210:Konto DE37 9995 0000 0000 0020 01 ist gesperrt":                              "9210 Konto DE... ist gesperrt",
		"9210:Code 481516 ist abgelaufen":                                                  "9210 Code ... ist abgelaufen",
		"9210:Code 4815 ist abgelaufen":                                                    "9210 Code ... ist abgelaufen",
		"9931:PIN a1b2c gesperrt":                                                          "9931",
		"9931:Die PINs a1b2c und d3e4f":                                                    "9931",
		"9931:Online-PIN: a1b2c":                                                           "9931",
		"9941:pushTAN x7k2 ungültig":                                                       "9941",
		"9941:TANs x7k2 ungültig":                                                          "9941",
		"9931:Kennwort tulpe falsch":                                                       "9931",
		"9010:Unbekannt: correct horse":                                                    "9010",
		"9010:a\x1b[2J\u202eb":                                                             "9010 a[2Jb",
		"9010:" + strings.Repeat("ä", 500):                                                 "9010 " + strings.Repeat("ä", 155),
	} {
		run := Follow(&hibiscus.Page{})
		run.See(&hibiscus.Page{Log: []hibiscus.LogRow{
			{Level: "ERROR", Source: "HBCICallbackServer", Message: "Meldung der Bank: " + said},
			{Level: "ERROR", Source: "HBCICallbackServer", Message: "Meldung der Bank: 9050:Die Nachricht enthält Fehler."},
		}})
		if got := run.Trouble().BankSaid([]string{"", "correct horse"}); got != want {
			t.Errorf("%q is quoted as %q", said, got)
		}
	}
}
