package owner

import (
	"bufio"
	"io"
	"regexp"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/ledger"
)

// spreadsheet writes CSV as German Excel reads it. It quotes every text, which
// encoding/csv cannot: LibreOffice offers to split at commas too.
type spreadsheet struct {
	*bufio.Writer
	Lang
}

func newSpreadsheet(w io.Writer, language Lang) *spreadsheet {
	const byteOrderMark = "\ufeff"
	s := &spreadsheet{bufio.NewWriter(w), language}
	_, _ = s.WriteString(byteOrderMark + s.T("download.columns") + "\r\n") // the next write tells of an error
	return s
}

func (s *spreadsheet) add(row ledger.Row) error {
	const day = "02.01.2006"
	var balance string
	if row.Pending {
		balance = textCell(s.T("download.pending"))
	} else if row.Balance != nil {
		balance = amountCell(*row.Balance)
	}
	if row.Currency != "EUR" {
		row.Account += " (" + row.Currency + ")"
	}
	_, err := s.WriteString(strings.Join([]string{
		row.Date.Format(day), row.ValueDate.Format(day), textCell(row.Account), textCell(row.Counterparty), textCell(row.IBAN),
		textCell(row.Purpose), textCell(row.Reference), textCell(row.Category), amountCell(row.Amount), balance,
	}, ";") + "\r\n")
	return err
}

func amountCell(amount sepa.Amount) string { return strings.Replace(amount.String(), ".", ",", 1) }

var (
	// notText is what a spreadsheet takes for a formula, or turns into a number or a date.
	notText = regexp.MustCompile(`(?i)^[\s"]*[-=+@＝＋－＠]|^[\d.,:/() €%-]+(e[-+]?\d+)?$|^[\d. -]*(jan|feb|m[aä]r|mrz|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])\pL{0,6}[. /-]*\d[\d. /-]*$`)
	// plainNumber survives that.
	plainNumber = regexp.MustCompile(`^[1-9]\d{0,10}$`)
	// formulaAfterComma would start a cell where an English Excel splits the line at its commas.
	formulaAfterComma = regexp.MustCompile(`,("*(?:[=+@]|-[^\s,]))`)
)

// textCell marks with an apostrophe what would not stay text.
func textCell(text string) string {
	if text == "" {
		return ""
	}
	if notText.MatchString(text) && !plainNumber.MatchString(text) {
		text = "'" + text
	}
	if strings.Contains(text, ",") {
		text = formulaAfterComma.ReplaceAllString(text, ", $1")
	}
	return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
}
