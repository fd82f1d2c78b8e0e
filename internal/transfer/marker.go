package transfer

import (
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

func withMarker(orders []hibiscus.Order, marker string) (hibiscus.Order, bool) {
	i := slices.IndexFunc(orders, func(o hibiscus.Order) bool { return o.PaymentInfoID == marker })
	if i < 0 {
		return hibiscus.Order{}, false
	}
	return orders[i], true
}
