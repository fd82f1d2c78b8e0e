package transfer

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

// A marker is MCP1-<yyMMdd made>-<client>-<random>. It goes into an order's
// pmtinfid, which the payee does not see, and finds the order again. It is a
// stored format: see docs/guarantees.md.
var markerShape = regexp.MustCompile(`^MCP1-(\d\d)(\d\d)(\d\d)-([0-9A-Za-z]{8})-.+$`)

const markerLength = 35

func newMarker(made hibiscus.Date, client string) string {
	return ("MCP1-" + made.Format("060102") + "-" + clientTag(client) + "-" + rand.Text())[:markerLength]
}

func clientTag(name string) string {
	sum := sha256.Sum256([]byte(name))
	return hex.EncodeToString(sum[:4])
}

// origin tells when and for which client tag we made an order. Both are zero
// for anyone else's.
func origin(order hibiscus.Order) (made hibiscus.Date, tag string) {
	parts := markerShape.FindStringSubmatch(order.PaymentInfoID)
	if parts == nil {
		return 0, ""
	}
	made, err := hibiscus.ParseDate("20" + parts[1] + "-" + parts[2] + "-" + parts[3])
	if err != nil {
		return 0, ""
	}
	return made, parts[4]
}

// disownCopies tells our orders from the copies that Hibiscus makes of them, for
// the owner or from a reminder. A copy keeps the marker, and gets a higher id.
func (h *history) disownCopies() {
	m := &h.service.memory
	m.mu.Lock()
	defer m.mu.Unlock()
	ours, first := h.where(func(e *entry) bool { return e.made != 0 && !e.unclear }), map[string]hibiscus.ID{}
	for _, e := range ours {
		first[e.key()] = min(cmp.Or(first[e.key()], e.ID), e.ID)
		if f := m.fates[e.key()]; f != nil && f.ref.ID != 0 {
			first[e.key()] = min(first[e.key()], f.ref.ID)
		}
	}
	for marker, id := range first {
		if f := m.fates[marker]; f != nil && f.ref.ID > id { // what we remember was about a copy
			m.fates[f.ref.String()], m.fates[marker] = f, &fate{ref: Ref{ID: id}, used: f.used}
		}
	}
	for _, e := range ours {
		if e.ID != first[e.key()] {
			e.made, e.maker = 0, ""
		}
	}
}

// readOriginals looks, before the first day that was read, for the orders of which some may be copies.
func (h *history) readOriginals(ctx context.Context, readFrom hibiscus.Date, orders []*entry) error {
	for i, e := range slices.DeleteFunc(orders, func(e *entry) bool { return e.made == 0 || e.made > readFrom || e.Due <= e.made }) {
		if i == maxOldPayees {
			break
		}
		if err := h.readOrders(ctx, hibiscus.OrderFilter{IBAN: e.IBAN, From: e.made - 1, To: readFrom}); err != nil {
			return err
		}
	}
	return nil
}
