package hibiscus

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/upstream"
)

var farDay = day("2199-12-31")

// contractPayee is an invented account at the Bundesbank: Hibiscus refuses a bank code that it does not know.
const contractPayee sepa.IBAN = "DE55100000000000009999"

func TestContract(t *testing.T) {
	for _, farLast := range []bool{false, true} {
		t.Run(fmt.Sprint("simulator with far dates last ", farLast), func(t *testing.T) {
			sim, client := inMemory(t, simulator.Options{ReturnIDs: farLast})
			sim.SortFarDatesLast(farLast)
			sim.AddOrder(simulator.Order{IBAN: simulator.AnnaIBAN})
			before := sim.Orders()
			checkContract(t, client)
			same(t, sim.Orders(), before)
			same(t, sim.Stats().SyncPosts, 0)
		})
	}
	t.Run("real", func(t *testing.T) {
		url := os.Getenv("HIBISCUS_CONTRACT_URL")
		if url == "" {
			t.Skip("HIBISCUS_CONTRACT_URL names no Hibiscus")
		}
		if !namesLoopback(url) {
			t.Fatal("HIBISCUS_CONTRACT_URL must name a Hibiscus on loopback, such as https://127.0.0.1:8080")
		}
		dialer := net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
			if !namesLoopback("http://" + address) { // whatever localhost resolves to
				return syscall.EPERM
			}
			return nil
		}}
		checkContract(t, newClient(t, Config{URL: url, Dial: dialer.DialContext}).WithPassword(os.Getenv("HIBISCUS_CONTRACT_PASSWORD")))
	})
}

func namesLoopback(url string) bool {
	parsed, err := upstream.ParseURL(url)
	if err != nil {
		return false
	}
	address, err := netip.ParseAddr(parsed.Hostname())
	return parsed.Hostname() == "localhost" || err == nil && address.IsLoopback()
}

func TestTheContractRunsOnLoopbackOnly(t *testing.T) {
	for url, want := range map[string]bool{
		"https://127.0.0.1:8080": true, "https://[::1]:8080": true, "http://localhost/bank": true,
		"https://hibiscus.example": false, "https://192.0.2.1": false, "https://127.0.0.1.example": false, "https://localhost@hibiscus.example": false,
	} {
		if namesLoopback(url) != want {
			t.Errorf("%s: want %v", url, want)
		}
	}
}

// contract stores orders of one cent under a name of its own. None is due within 300 days.
type contract struct {
	*Client
	t    *testing.T
	name string
}

func checkContract(t *testing.T, client *Client) {
	t.Helper()
	c := contract{client, t, "Prüfung Größe & Söhne " + rand.Text()[:10]}
	started := must(c.Started(t.Context()))
	defer c.removeAll()
	plain := Order{Account: c.account(), Name: c.name, IBAN: contractPayee, Amount: 1, Due: farDay}
	full := plain
	full.BIC, full.Instant, full.PurposeCode = "MARKDEF1100", true, "SALA"
	full.Purpose, full.EndToEndID, full.PaymentInfoID = "Übung  $monat/$jahr (10%), 'a+b'?", "RF18539007547034", "MCP2"+rand.Text()+"01234"

	for _, want := range []Order{plain, full} {
		held := c.store(want)
		copied := c.store(held) // the same marker again is a second order
		c.isFound(held)

		later := held
		later.Due = DateOf(time.Now()) + 300
		later = c.store(later)
		c.isFound(later)
		page := must(c.Status(t.Context()))
		same(t, []bool{page.ListsJobs, slices.Contains(page.Payees, contractPayee)}, []bool{true, false})
		same(t, []bool{page.Now.Before(started), page.Today() == 0}, []bool{false, false})

		c.remove(later, copied.ID, held.ID)
		if again := c.store(held); again.ID <= later.ID {
			t.Errorf("the id %v follows the deleted %v", again.ID, later.ID)
		}
		c.removeAll()
	}

	plain.IBAN = "DE55100000000000009998"
	wantFailure(t, errorOf(c.CreateOrder(t.Context(), plain)), ErrRefused, true)
	same(t, c.all(), nil)
	must(c.Fetches(t.Context(), plain.Account))
	c.searchesAnyText()
	same(t, must(c.Started(t.Context())).Equal(started), true)
}

func (c contract) account() ID {
	flags := must(c.AccountFlags(c.t.Context()))
	for _, account := range must(c.Accounts(c.t.Context())) {
		if account.IBAN != "" && flags[account.ID] == (AccountFlags{}) {
			return account.ID
		}
	}
	c.t.Fatal("this Hibiscus needs an account with an IBAN")
	return 0
}

func (c contract) all() []Order {
	return must(c.Orders(context.Background(), OrderFilter{Name: c.name}))
}

// store wants one new row, with the highest id and every field as given.
func (c contract) store(order Order) Order {
	c.t.Helper()
	before := c.all()
	id := must(c.CreateOrder(c.t.Context(), order))
	after := c.all()
	if len(after) != len(before)+1 {
		c.t.Fatalf("%d orders follow %d", len(after), len(before))
	}
	got := slices.MaxFunc(after, func(a, b Order) int { return int(a.ID) - int(b.ID) })
	same(c.t, []bool{slices.Contains(ids(before), got.ID), id == 0 || id == got.ID}, []bool{false, true})
	order.ID, order.Fields = got.ID, got.Fields
	same(c.t, got, order)
	return got
}

func (c contract) isFound(order Order) {
	c.t.Helper()
	ctx := c.t.Context()
	one, _, err := c.FindOrder(ctx, order.ID)
	for way, orders := range map[string][]Order{
		"by id":       must([]Order{one}, err),
		"by its day":  must(c.Orders(ctx, OrderFilter{From: order.Due, To: order.Due})),
		"by its IBAN": must(c.Orders(ctx, OrderFilter{IBAN: order.IBAN})),
		"from today":  must(c.Orders(ctx, OrderFilter{From: DateOf(time.Now())})),
		"as unsent":   must(c.UnsentOrders(ctx)),
		"by REST":     must(c.OpenOrders(ctx)),
	} {
		i := slices.Index(ids(orders), order.ID)
		if i < 0 {
			c.t.Fatalf("the order due %v is not found %s", order.Due, way)
		}
		order.Fields = orders[i].Fields
		same(c.t, orders[i], order)
	}
	same(c.t, slices.Contains(ids(must(c.Orders(ctx, OrderFilter{IBAN: order.IBAN, To: order.Due - 1}))), order.ID), false)
}

// searchesAnyText wants no SQL error, after which Hibiscus would skip its backup.
func (c contract) searchesAnyText() {
	c.t.Helper()
	text := c.name + " Łódź 李 😀 \u0080 ' % \\"
	same(c.t, errorOf(c.Orders(c.t.Context(), OrderFilter{Name: text})), nil)
	for _, err := range c.Transactions(c.t.Context(), TransactionFilter{Name: text, Mention: text, Amount: -1, MinID: 1}) {
		same(c.t, err, nil)
	}
}

// remove wants only that order gone, and a second delete refused.
func (c contract) remove(order Order, left ...ID) {
	c.t.Helper()
	same(c.t, c.DeleteOrder(c.t.Context(), order.ID), nil)
	same(c.t, ids(c.all()), left)
	wantFailure(c.t, c.DeleteOrder(c.t.Context(), order.ID), ErrRefused, true)
}

func (c contract) removeAll() {
	for _, order := range c.all() {
		same(c.t, c.DeleteOrder(context.Background(), order.ID), nil)
	}
	same(c.t, c.all(), nil)
}
