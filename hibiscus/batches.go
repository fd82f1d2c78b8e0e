package hibiscus

import (
	"context"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// Batch is a collective SEPA transfer. A sync sends it like a single order.
type Batch struct {
	ID            ID
	Account       ID
	Name          string
	Due           Date
	PaymentInfoID string
	Executed      bool
	// Entries have no ID. They repeat the batch's Account, Due, PaymentInfoID,
	// Executed and Unreadable.
	Entries []Order
	// Unreadable is as in an [Order].
	Unreadable string
}

// Batches lists all batches, sent or not, the latest due date first. Hibiscus
// cannot filter them. A list that its default limit has cut is an error.
func (c *Client) Batches(ctx context.Context) ([]Batch, error) {
	rows, err := c.list(ctx, "sepasammelueberweisung.find", map[string]any{})
	if err != nil {
		return nil, err
	}
	if len(rows) >= cutAt {
		return nil, cutList("batches")
	}
	return readRows(rows, readBatch)
}

func readBatch(f *fields) Batch {
	b := Batch{
		Account: f.id("konto"), Name: f.text("name"), Due: f.date("termin"),
		PaymentInfoID: f.text("pmtinfid"), Executed: f.boolean("ausgefuehrt"),
	}
	entries, err := rowsOf(f.row["buchungen"])
	f.check("buchungen", err == nil)
	b.Unreadable = f.forgive()
	for _, row := range entries {
		e := fields{row: row, unreadable: b.Unreadable}
		b.Entries = append(b.Entries, Order{
			Account: b.Account, Due: b.Due, PaymentInfoID: b.PaymentInfoID, Executed: b.Executed,
			Name: e.text("name"), IBAN: e.iban("kontonummer"), BIC: sepa.BIC(e.text("blz")), Amount: e.double("betrag"),
			Purpose: e.joined("verwendungszweck"), EndToEndID: e.text("endtoendid"), Unreadable: e.forgive(),
		})
	}
	b.ID = f.id("id")
	return b
}
