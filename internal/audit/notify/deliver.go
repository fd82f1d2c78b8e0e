package notify

import (
	"context"
	"errors"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/push"
)

// pauses come before each try.
var pauses = []time.Duration{0, 2 * time.Second, 10 * time.Second, time.Minute}

// Result is what came of a try. It quotes no address, since those are secrets.
type Result struct {
	// Device is nil for the webhook.
	Device *Device
	// Problem is empty if the receiver took the notification. Only its owner can tell whether it was shown.
	Problem lang.Text
}

// Device describes a push subscription.
type Device struct {
	Owner, Service string
	Added          time.Time
}

// receiver is the webhook or a device, with the notification that it is to get.
type receiver struct {
	device *Device
	post   func(context.Context) (status int, err error)
}

// receivers gives those that it could find, beside an error too.
func (n *Notifier) receivers(m push.Message, client string) (all []receiver, _ error) {
	if n.Webhook != nil {
		link := ""
		if n.Site != "" {
			link = n.Site + "/" + m.Page
		}
		all = append(all, receiver{post: func(ctx context.Context) (int, error) { return n.Webhook.post(ctx, m, link, client) }})
	}
	if n.Push == nil {
		return all, nil
	}
	subscriptions, err := n.Push.All()
	for _, sub := range subscriptions {
		all = append(all, receiver{
			device: &Device{sub.Owner, sub.Service(), sub.Added},
			post:   func(ctx context.Context) (int, error) { return n.Push.Send(ctx, sub, m) },
		})
	}
	return all, err
}

// try gives no problem if the receiver took the notification. final says that another try would get the same.
func (to receiver) try(ctx context.Context) (problem lang.Text, final bool) {
	status, err := to.post(ctx)
	unresolved, isDNS := errors.AsType[*net.DNSError](err)
	switch {
	case isDNS && strings.HasSuffix(strings.ToLower(strings.TrimSuffix(unresolved.Name, ".")), ".local"):
		return lang.New(
			"its .local name was not found; use its IP address",
			"sein .local-Name wurde nicht gefunden; nehmen Sie seine IP-Adresse"), false
	case isDNS:
		return lang.New("its name was not found", "sein Name wurde nicht gefunden"), false
	case err != nil:
		return lang.New("no answer", "keine Antwort"), false
	case status < http.StatusMultipleChoices:
		return lang.Text{}, true
	}
	passing := status >= http.StatusInternalServerError || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout
	return lang.New("HTTP %d", "HTTP %d").With(status), !passing
}

func (n *Notifier) deliver(to receiver, event string) {
	var problem lang.Text
	var final bool
	for _, pause := range pauses {
		time.Sleep(pause)
		if problem, final = to.try(context.Background()); final {
			break
		}
	}
	if problem.IsZero() {
		return
	}
	log := n.Log.With(zap.String("event", event), zap.String("problem", problem.English))
	if to.device == nil {
		log.Warn("a notification was not delivered; check the URL of notify")
		return
	}
	log.Warn("a notification did not reach a device; open the owner's pages on it", zap.String("owner", to.device.Owner), zap.String("service", to.device.Service))
}

// Test sends the event "test" once to the webhook and to each subscription, and
// gives a result for each. Its error names the subscriptions that cannot be read.
func (n *Notifier) Test(ctx context.Context) ([]Result, error) {
	receivers, err := n.receivers(n.word(trial, ""), "")
	results := make([]Result, len(receivers))
	var tries sync.WaitGroup
	for i, to := range receivers {
		tries.Go(func() {
			problem, _ := to.try(ctx)
			results[i] = Result{to.device, problem}
		})
	}
	tries.Wait()
	return results, err
}
