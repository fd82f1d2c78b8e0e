package oauth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"code.dny.dev/ssrf"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/outbound"
)

const (
	maxDocument     = 16 << 10
	documentTimeout = 5 * time.Second
)

func newDocumentClient() *http.Client { return outbound.NewClient(documentTimeout) }

// fetchApp reads a client ID metadata document. Its errors quote nothing of the answer.
func (s *Server) fetchApp(ctx context.Context, id string) (App, error) {
	u := parsePlainURL(id)
	if u == nil || len(u.Path) < 2 || path.Clean(u.Path) != strings.TrimSuffix(u.Path, "/") || u.Port() != "" && u.Port() != "443" {
		return App{}, errors.New("client_id must be a plain https URL with a path, on port 443")
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, id, nil)
	if err != nil {
		return App{}, err
	}
	request.Header.Set("Accept", "application/json")
	reply, err := s.documents.Do(request)
	if errors.Is(err, ssrf.ErrProhibitedIP) {
		return App{}, errors.New("the document at client_id is not on a public address")
	} else if err != nil {
		return App{}, errors.New("the document at client_id could not be fetched within 5 s")
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return App{}, fmt.Errorf("the document at client_id was answered with HTTP %d", reply.StatusCode)
	}
	body, err := io.ReadAll(http.MaxBytesReader(nil, reply.Body, maxDocument))
	if err != nil {
		return App{}, errors.New("the document at client_id is larger than 16 KiB, or took over 5 s")
	}
	return readDocument(id, body)
}

func readDocument(id string, body []byte) (App, error) {
	var document description
	switch {
	case json.Unmarshal(body, &document) != nil:
		return App{}, errors.New("the document at client_id is not the JSON of a client")
	case document.ID != id:
		return App{}, errors.New("the document at client_id names another client_id")
	case document.Method != "" && document.Method != "none" && !slices.Contains(document.Methods, "none"):
		return App{}, errors.New("the document at client_id does not offer the token_endpoint_auth_method none")
	}
	app, err := newApp(document.Name, Document, document.Redirects)
	app.ID = id
	return app, err
}
