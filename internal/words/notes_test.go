package words_test

import (
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/words"
)

func TestEveryNoteIsSaidWithItsValues(t *testing.T) {
	day, _ := hibiscus.ParseDate("2027-01-18")
	for code, has := range map[string]struct{ day, amount bool }{
		bills.IBANChanged: {}, bills.NewPayee: {}, bills.OtherName: {}, bills.FarDate: {}, bills.Placeholder: {},
		bills.MoneyCameFrom: {true, true}, bills.PaidBefore: {true, true},
		bills.CameBack: {day: true}, bills.StandingOrder: {day: true}, bills.CollectsByDebit: {day: true}, bills.NotBankDay: {day: true}, bills.ExceedsBalance: {amount: true},
	} {
		text := words.Note(bills.Note{Code: code, Date: day, Amount: 12_50})
		for said, values := range map[string][2]string{text.English: {"2027-01-18", "12.50"}, text.German: {"18.01.2027", "12,50"}} {
			if !strings.HasSuffix(said, ".") || strings.Contains(said, "%!") || strings.Contains(said, values[0]) != has.day || strings.Contains(said, values[1]) != has.amount {
				t.Errorf("%s: %q", code, said)
			}
		}
	}
	if said := words.Note(bills.Note{Code: bills.PaidBefore, Date: day}).English; strings.Contains(said, "0.00") {
		t.Errorf("an unreadable amount is told as none: %q", said)
	}
}
