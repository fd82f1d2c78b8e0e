package simulator

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"
)

const (
	methodPrefix  = "hibiscus.xmlrpc."
	serverPackage = "de.willuhn.jameica.hbci.xmlrpc.server."
	listLimit     = 10_001
)

var services = []string{"konto", "umsatz", "address", "sepaueberweisung"}

// invocation is a call on its way to a method.
type invocation struct {
	args    []any
	garbled bool // it met another call in Hibiscus's one date formatter
}

var methods = map[string]struct {
	class, signature string
	run              func(*Simulator, invocation, *encoder) error
}{
	FindAccounts:     {"KontoServiceImpl", "", (*Simulator).findAccounts},
	CreateOrder:      {"SepaUeberweisungServiceImpl", javaMap, (*Simulator).createOrder},
	FindOrders:       {"SepaUeberweisungServiceImpl", javaString + ", " + javaString + ", " + javaString, (*Simulator).findOrders},
	DeleteOrder:      {"SepaUeberweisungServiceImpl", javaString, (*Simulator).deleteOrder},
	ListTransactions: {"UmsatzServiceImpl", javaMap, (*Simulator).listTransactions},
	FindAddresses:    {"AddressServiceImpl", javaString, (*Simulator).findAddresses},
}

// Share turns one of the XML-RPC services konto, umsatz, address and
// sepaueberweisung on or off. Any other name panics.
func (s *Simulator) Share(service string, on bool) {
	service = strings.TrimPrefix(service, methodPrefix)
	if !slices.Contains(services, service) {
		panic(fmt.Sprintf("simulator: unknown service %q", service))
	}
	defer s.lock()()
	s.unshared[service] = !on
}

func (s *Simulator) serveRPC(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		errorPage(http.StatusMethodNotAllowed).send(w)
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	name, args, unreadable := decodeCall(body)
	endpoint := strings.TrimPrefix(name, methodPrefix)
	s.recordCall(Call{endpoint, args})
	garbled := s.linger(r, endpoint)
	s.answer(w, r, endpoint, func() reply {
		var out encoder
		err := unreadable
		if err == nil {
			err = s.invoke(name, invocation{args, garbled}, &out)
		}
		if err != nil {
			s.write(failure("XmlRpcStreamServer", "execute: Error while performing request\norg.apache.xmlrpc.XmlRpcException: "+err.Error()+stackTrace))
			return faultReply(err)
		}
		return out.reply()
	})
}

// linger spends the time of the hook and the latency, and reports whether
// another call did so meanwhile. A call whose client has left no longer counts:
// that client cannot know when it ends.
func (s *Simulator) linger(r *http.Request, endpoint string) (overlapped bool) {
	s.mu.Lock()
	met := false
	for other := range s.inFlight {
		if other.Context().Err() == nil {
			s.inFlight[other], met = true, true
		}
	}
	if s.inFlight[r] = met; met {
		s.stats.Overlaps++
	}
	s.mu.Unlock()
	defer func() {
		defer s.lock()()
		overlapped = s.inFlight[r]
		delete(s.inFlight, r)
	}()
	s.callHook(endpoint)
	sleep(s.closed, s.options.Latency)
	return false
}

func sleep(ctx context.Context, d time.Duration) {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
}

func (s *Simulator) invoke(name string, call invocation, out *encoder) error {
	endpoint, prefixed := strings.CutPrefix(name, methodPrefix)
	service, short, _ := strings.Cut(endpoint, ".")
	method, known := methods[endpoint]
	switch {
	case !prefixed || !known:
		return errors.New("No such handler: " + name)
	case s.unshared[service]:
		return errors.New("xmlrpc service not enabled: " + methodPrefix + service)
	case signature(call.args) != method.signature:
		return errors.New("No method matching arguments: " + signature(call.args))
	}
	if err := method.run(s, call, out); err != nil {
		return fmt.Errorf("Failed to invoke method %s in class %s%s: %w", short, serverPackage, method.class, err)
	}
	return nil
}

// date writes a day, or after an overlap a wrong but plausible one.
func (c invocation) date(day time.Time) string {
	if day.IsZero() {
		return ""
	}
	if c.garbled {
		day = day.AddDate(0, -1, 0)
	}
	return day.In(berlin).Format(germanDate)
}

// writeList writes the rows that match, up to the limit that only the log mentions.
func writeList[Row any](s *Simulator, out *encoder, rows []Row, matches func(*Row) bool, members func(*Row)) {
	out.raw("<array>")
	count := 0
	for i := range rows {
		if !matches(&rows[i]) {
			continue
		}
		if count == listLimit {
			s.write(warn("AbstractServiceImpl", "result size limited to 10000 items"))
			break
		}
		if count++; count == 1 {
			out.raw("<data>")
		}
		out.raw("<value><struct>")
		members(&rows[i])
		out.raw("</struct></value>")
	}
	s.stats.Rows += count
	if count == 0 {
		out.raw("<data/></array>")
	} else {
		out.raw("</data></array>")
	}
}

// sqlError is a value that the database cannot convert.
func (s *Simulator) sqlError(value any) error {
	s.stats.SQLErrors++
	err := fmt.Errorf("unable to init iterator; nested exception is: \n\torg.h2.jdbc.JdbcSQLDataException: Data conversion error converting %q", asText(value))
	s.write(warn("BackupService$Consumer", "detected error: java.rmi.RemoteException: "+err.Error()))
	return err
}
