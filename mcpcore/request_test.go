package mcpcore

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"
)

func TestASlowBodyKeepsNoRights(t *testing.T) {
	for _, c := range []struct {
		delay  time.Duration
		reload bool
		want   int
	}{
		{9 * time.Second, false, http.StatusOK},
		{11 * time.Second, false, http.StatusRequestTimeout},
		{time.Millisecond, true, http.StatusOK},
		{2 * time.Second, true, http.StatusServiceUnavailable},
	} {
		synctest.Test(t, func(t *testing.T) {
			r := newRigWithoutHibiscus(t, everything())
			body, sender := io.Pipe()
			request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/mcp", body)
			request.Header = http.Header{"Authorization": {"Bearer " + testGateway}, sessionHeader: {r.Open().Session}}
			go func() {
				if time.Sleep(c.delay); c.reload {
					r.handler.Stop()
				}
				_, err := io.WriteString(sender, `{"jsonrpc":"2.0","id":1,"method":"ping"}`)
				sender.CloseWithError(err)
			}()
			reply := httptest.NewRecorder()
			if r.handler.ServeHTTP(reply, request); reply.Code != c.want {
				t.Errorf("%+v: HTTP %d: %s", c, reply.Code, reply.Body)
			}
		})
	}
}
