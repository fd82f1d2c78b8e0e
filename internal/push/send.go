package push

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"time"

	webpush "github.com/SherClockHolmes/webpush-go"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/outbound"
)

const (
	// contact is fixed, since Apple refuses a name such as localhost.
	contact = "https://github.com/hibiscus-mcp/hibiscus-mcp"
	// recordSize is what every message is padded to. Firefox on Android refuses the usual 4,096.
	recordSize = 1024
	// maxPayload is what RFC 8291's header, delimiter and tag leave of a record.
	maxPayload      = recordSize - 86 - 1 - 16
	defaultLifetime = 7 * 24 * time.Hour
	timeout         = 10 * time.Second
)

// Client calls the push services. Only tests replace its Transport; no setting does.
var Client = outbound.NewClient(timeout)

// Message is one notification. It must hold no bank data.
type Message struct {
	// Event and Page say which earlier notification this one replaces on the device.
	Event       string
	Title, Body lang.Text
	// Page is the path below the owner's pages that a tap opens.
	Page string
	// Lifetime is how long it waits for a device that is offline. Default: a week.
	Lifetime time.Duration
}

// payload is what the service worker reads.
type payload struct {
	Event string `json:"event"`
	Title string `json:"title"`
	Body  string `json:"body"`
	Page  string `json:"page"`
}

// in leads to the start page if the link would not fit.
func (m Message) in(language string) []byte {
	data, _ := json.Marshal(payload{m.Event, m.Title.In(language), m.Body.In(language), m.Page}) // strings cannot fail
	if len(data) > maxPayload && m.Page != "" {
		m.Page = ""
		return m.in(language)
	}
	return data
}

// Send makes one try, and gives the push service's HTTP status. It ends a
// subscription that the service no longer knows. Its error may quote the endpoint.
func (s *Site) Send(ctx context.Context, sub *Subscription, m Message) (status int, err error) {
	key, err := sub.serverKey()
	if err != nil {
		return 0, err
	}
	to := &webpush.Subscription{Endpoint: sub.Endpoint, Keys: webpush.Keys{P256dh: sub.P256DH, Auth: sub.Auth}}
	reply, err := webpush.SendNotificationWithContext(ctx, m.in(sub.Language), to, &webpush.Options{
		HTTPClient: Client, Subscriber: contact, RecordSize: recordSize,
		VAPIDPrivateKey: encode(key.Bytes()), VAPIDPublicKey: encode(key.PublicKey().Bytes()),
		TTL: int(cmp.Or(m.Lifetime, defaultLifetime).Seconds()), Urgency: webpush.UrgencyHigh,
	})
	if err != nil {
		return 0, err
	}
	reply.Body.Close()
	if reply.StatusCode == http.StatusNotFound || reply.StatusCode == http.StatusGone {
		_ = s.folder.Delete(sub.ID()) // or the next message does
	}
	return reply.StatusCode, nil
}
