package demo

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/version"
)

// steps are the story, a file each.
var steps = []func(*walker){
	(*walker).askAboutMoney,
	(*walker).findBookings,
	(*walker).lookAhead,
	(*walker).payBills,
	(*walker).pay,
	(*walker).askOwner, // last: it leaves a request for the user
}

type object = map[string]any

// walker is an MCP client that prints what it asks and hears. After an error it does nothing more.
type walker struct {
	ctx      context.Context
	session  *mcp.ClientSession
	site     string // scheme and address of the server
	hibiscus *simulator.Simulator
	phone    *phone
	out      io.Writer
	err      error
}

func walk(ctx context.Context, site string, hibiscus *simulator.Simulator, phone *phone, out io.Writer) error {
	transport := withBearer{new(http.Transport)}
	defer transport.CloseIdleConnections()
	client := mcp.NewClient(&mcp.Implementation{Name: "demo", Version: version.String()}, nil)
	session, err := client.Connect(ctx, &mcp.StreamableClientTransport{Endpoint: site + "/mcp", HTTPClient: &http.Client{Transport: transport}}, nil)
	if err != nil {
		return err
	}
	defer session.Close()
	w := &walker{ctx: ctx, session: session, site: site, hibiscus: hibiscus, phone: phone, out: out}
	for _, step := range steps {
		step(w)
	}
	return w.err
}

// expect fails the demo unless the result's field is as the story needs it.
func (w *walker) expect(result object, field string, want any) {
	if w.err == nil && result[field] != want {
		w.err = fmt.Errorf("the demo got %s=%v, not %v", field, result[field], want)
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
