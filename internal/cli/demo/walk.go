package demo

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/version"
)

type object = map[string]any

// walker is an MCP client that prints what it asks and hears. After an error it does nothing more.
type walker struct {
	ctx     context.Context
	session *mcp.ClientSession
	out     io.Writer
	err     error
}

func walk(ctx context.Context, endpoint string, out io.Writer) error {
	transport := withBearer{new(http.Transport)}
	defer transport.CloseIdleConnections()
	client := mcp.NewClient(&mcp.Implementation{Name: "demo", Version: version.String()}, nil)
	session, err := client.Connect(ctx, &mcp.StreamableClientTransport{Endpoint: endpoint, HTTPClient: &http.Client{Transport: transport}}, nil)
	if err != nil {
		return err
	}
	defer session.Close()
	w := &walker{ctx: ctx, session: session, out: out}
	w.askAboutMoney()
	w.pay()
	return w.err
}

func (w *walker) askAboutMoney() {
	w.say("What is my balance?")
	for _, account := range rows(w.call("get_balance", nil), "accounts") {
		if account["balance"] == nil {
			w.show("%v: unknown, never synced", account["bezeichnung"])
		} else {
			w.show("%v: %v %v as of %v", account["bezeichnung"], account["balance"], account["currency"], account["as_of"])
		}
	}

	w.say("Did the rent go out?")
	for _, booking := range rows(w.call("list_transactions", object{"text": "miete", "limit": 1}), "transactions") {
		w.show("%v: %v to %v, %q", booking["date"], booking["amount"], booking["counterparty"], booking["purpose"])
	}

	w.say("What did I spend on groceries this year?")
	newYear := hibiscus.DateOf(time.Now()).Format("2006") + "-01-01"
	summary := w.call("summarize_transactions", object{"category": "Lebensmittel", "from": newYear})
	w.show("expenses since %s: %v %v", newYear, summary["expenses"], summary["currency"])
}

func (w *walker) pay() {
	w.say("Pay Anna 20 euros.")
	bill := object{"account_id": simulator.CheckingID, "amount": 20, "purpose": "Kino"}
	for _, payee := range rows(w.call("list_payees", object{"text": "anna"}), "payees") {
		w.show("%v, %v", payee["name"], payee["iban"])
		bill["recipient_name"], bill["recipient_iban"] = payee["name"], payee["iban"]
	}
	w.transfer(bill, "sync_status", "completed")

	w.say("(The model tries again, with the purpose reworded.)")
	bill["purpose"] = "Kinokarten"
	w.transfer(bill, "reason", "duplicate")

	w.say("Pay Anna 1,500 euros.")
	bill["amount"], bill["purpose"] = 1500, "Urlaub"
	w.transfer(bill, "reason", "approval_required")
}

// transfer fails the demo unless the result's field is as the story needs it.
func (w *walker) transfer(bill object, field, want string) {
	result := w.call("create_transfer", bill)
	var facts []string
	for _, name := range []string{"stored", "id", "sync_status", "order_status", "reason", "approval_url"} {
		if result[name] != nil {
			facts = append(facts, fmt.Sprintf("%s=%v", name, result[name]))
		}
	}
	w.show("%s", strings.Join(facts, " "))
	w.show("%v", result["message"])
	if w.err == nil && result[field] != want {
		w.err = fmt.Errorf("create_transfer gave %s=%v, not %s", field, result[field], want)
	}
}

func (w *walker) call(tool string, args object) object {
	if w.err != nil {
		return nil
	}
	fmt.Fprintf(w.out, "  %s\n", tool)
	result, err := w.session.CallTool(w.ctx, &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		w.err = fmt.Errorf("%s: %w", tool, err)
		return nil
	}
	if result.IsError {
		content, _ := json.Marshal(result.Content)
		w.err = fmt.Errorf("%s: %s", tool, content)
	}
	answer, _ := result.StructuredContent.(object)
	return answer
}

func (w *walker) say(words string) {
	if w.err == nil {
		fmt.Fprintf(w.out, "\n> %s\n", words)
	}
}

func (w *walker) show(format string, args ...any) {
	if w.err == nil {
		fmt.Fprintf(w.out, "    "+format+"\n", args...)
	}
}

func rows(answer object, field string) (objects []object) {
	items, _ := answer[field].([]any)
	for _, item := range items {
		if row, ok := item.(object); ok {
			objects = append(objects, row)
		}
	}
	return objects
}

type withBearer struct{ *http.Transport }

func (t withBearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+bearer)
	return t.Transport.RoundTrip(r)
}
