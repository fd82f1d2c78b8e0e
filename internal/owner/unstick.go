package owner

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"strings"
	"sync"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

var (
	nothingDone = lang.New("Nothing was changed", "Es wurde nichts geändert")
	orderBusy   = refusal{http.StatusConflict, nothingDone, lang.New(
		"Hibiscus is busy with another payment or a sync. Look at the order again when that has ended.",
		"Hibiscus ist mit einer anderen Zahlung oder einer Synchronisierung beschäftigt. Sehen Sie sich den Auftrag danach erneut an.")}
	orderChanged = refusal{http.StatusConflict, nothingDone, lang.New(
		"The orders are no longer as that page showed them. Open the order again to see what is true now.",
		"Die Aufträge sind nicht mehr so, wie die Seite sie gezeigt hat. Öffnen Sie den Auftrag erneut, um den aktuellen Stand zu sehen.")}
	orderUnreachable = refusal{http.StatusBadGateway, nothingDone, lang.New(
		"Hibiscus could not be read, or refused. The command “hibiscus-mcp doctor” finds the cause.",
		"Hibiscus war nicht lesbar oder hat abgelehnt. Der Befehl „hibiscus-mcp doctor“ findet die Ursache.")}
	deleteUnclear = refusal{http.StatusBadGateway, lang.New("Outcome unclear", "Ausgang unklar"), lang.New(
		"Hibiscus gave no clear answer. The overview shows whether the order is still there.",
		"Hibiscus hat nicht eindeutig geantwortet. Die Übersicht zeigt, ob es den Auftrag noch gibt.")}
)

// once makes a form that sends orders again work one time: an old tab or a
// second click must not send a third time what the bank may have paid twice.
type once struct {
	mu   sync.Mutex
	word string
}

func (o *once) current() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.word == "" {
		o.word = rand.Text()
	}
	return o.word
}

func (o *once) use(word string) (fresh bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if fresh = word != "" && word == o.word; fresh {
		o.word = ""
	}
	return fresh
}

// actOnOrder deletes a stuck order, or starts the sync that sends it again.
func actOnOrder(v *visit) {
	ref, err := transfer.ParseRef(strings.TrimPrefix(v.path, orderPath))
	resend, announced, ok := readSends(v.r.PostForm)
	switch decision := strings.Join(v.r.PostForm["decision"], " "); {
	case err == nil && decision == "delete" && ref.Kind == transfer.KindOrder:
		v.deleteOrder(ref)
	case err == nil && decision == "send" && ok:
		v.sendOrders(ref, transfer.Request{Resend: resend, Announced: announced})
	default:
		v.refuse(noDecision)
	}
}

func (v *visit) deleteOrder(ref transfer.Ref) {
	if !v.confirmed("delete "+ref.String(), lang.New("Delete order %s.", "Auftrag %s löschen.").With(ref)) {
		return
	}
	switch _, _, err := v.Service.Delete(context.WithoutCancel(v.r.Context()), v.caller(), ref.ID); {
	case err == nil:
		v.Notice = v.gone()
		v.show(http.StatusOK, "refusal", nil)
	case errors.Is(err, transfer.ErrBusy), errors.Is(err, transfer.ErrSyncRunning):
		v.refuse(orderBusy)
	case errors.Is(err, transfer.ErrNotFound):
		v.redirect(v.path) // it was sent or deleted meanwhile
	case errors.Is(err, transfer.ErrDeleteUnclear):
		v.refuse(deleteUnclear)
	default:
		v.refuse(orderUnreachable)
	}
}

// sendOrders answers as soon as the sync has started.
func (v *visit) sendOrders(ref transfer.Ref, request transfer.Request) {
	action, what := sendsOf(request.Resend, request.Announced)
	word := v.r.PostForm.Get("once")
	if !v.confirmed("send "+word+" "+action, lang.Join(lang.New("Start a sync with the bank.", "Eine Synchronisierung mit der Bank starten."), what)) {
		return
	}
	if !v.sendAgain.use(word) {
		v.refuse(orderChanged)
		return
	}
	refused, caller, service := make(chan transfer.Reason, 1), v.caller(), v.Service
	tell := func(reason transfer.Reason) {
		select {
		case refused <- reason:
		default:
		}
	}
	caller.Progress = func(string) { tell("") }
	go func() { tell(service.Synchronize(context.Background(), caller, request).Reason) }()
	switch <-refused {
	case "":
		v.redirect(orderPath + ref.String())
	case transfer.ReasonBusy, transfer.ReasonSyncRunning:
		v.refuse(orderBusy)
	case transfer.ReasonChanged, transfer.ReasonOrderInDoubt:
		v.refuse(orderChanged)
	default:
		v.refuse(orderUnreachable)
	}
}

func (v *visit) caller() transfer.Caller {
	caller := v.Caller
	caller.Owner = v.Owner
	return caller
}
