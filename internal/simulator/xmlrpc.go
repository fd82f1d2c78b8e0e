package simulator

import (
	"errors"
	"fmt"
	"io"
	"iter"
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

var services = []string{"konto", "umsatz", "address", "sepaueberweisung", "sepasammelueberweisung"}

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
	FindBatches:      {"SepaSammelUeberweisungServiceImpl", javaMap, (*Simulator).findBatches},
}

// Share turns one of the XML-RPC services konto, umsatz, address,
// sepaueberweisung and sepasammelueberweisung on or off. Any other name panics.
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
		err, served := unreadable, s.stats.Rows
		if err == nil {
			err = s.invoke(name, invocation{args, garbled}, &out)
		}
		if err != nil {
			s.write(failure("XmlRpcStreamServer", "execute: Error while performing request\norg.apache.xmlrpc.XmlRpcException: "+err.Error()+stackTrace))
			return faultReply(err)
		}
		answer := out.reply()
		answer.work = time.Duration(s.stats.Rows-served) * s.rowLatency
		return answer
	})
}

// rowKey names one row of a list.
type rowKey struct{ endpoint, id string }

// SetField makes an odd row: in the replies of FindOrders, FindBatches or
// ListTransactions, the row with this id has raw as the value of the member name.
func (s *Simulator) SetField(endpoint, id, name, raw string) {
	key := rowKey{knownEndpoint(endpoint), id}
	defer s.lock()()
	if s.odd[key] == nil {
		s.odd[key] = map[string]string{}
	}
	s.odd[key][name] = raw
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

func each[Row any](rows []Row) iter.Seq[*Row] {
	return func(yield func(*Row) bool) {
		for i := range rows {
			if !yield(&rows[i]) {
				return
			}
		}
	}
}

// writeList writes rows up to the limit that only the log mentions.
func writeList[Row any](s *Simulator, out *encoder, rows iter.Seq[*Row], members func(*Row)) {
	out.raw("<array>")
	count := 0
	for row := range rows {
		if count == listLimit {
			s.write(warn("AbstractServiceImpl", "result size limited to 10000 items"))
			break
		}
		if count++; count == 1 {
			out.raw("<data>")
		}
		out.raw("<value><struct>")
		members(row)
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
