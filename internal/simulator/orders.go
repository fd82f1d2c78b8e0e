package simulator

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"
)

const (
	orderClass   = "de.willuhn.jameica.hbci.server.AuslandsUeberweisungImpl"
	orderService = "AbstractBaseUeberweisungServiceImpl"
)

// Order is a SEPA transfer stored in Hibiscus.
type Order struct {
	ID          string    `json:"id"`
	AccountID   string    `json:"account_id"`
	Name        string    `json:"name"`
	IBAN        string    `json:"iban"`
	BIC         string    `json:"bic"`
	Cents       int64     `json:"cents"`
	Purpose     string    `json:"purpose"`
	Due         time.Time `json:"due"` // termin
	Instant     bool      `json:"instant"`
	PmtInfID    string    `json:"pmtinfid"`
	EndToEndID  string    `json:"endtoendid"`
	PurposeCode string    `json:"purposecode"`
	Executed    bool      `json:"executed"` // ausgefuehrt
	// AtBank is a Terminüberweisung: the next sync sends it whatever its date,
	// and the bank pays it on that day. Only REST and the list of jobs show it.
	AtBank bool `json:"at_bank"`
}

// Orders returns the stored orders, oldest first.
func (s *Simulator) Orders() []Order {
	defer s.lock()()
	return append([]Order{}, s.orders...)
}

// AddOrder stores an order unchecked, as another program might, and returns the
// next id, which replaces its own. By default it is on account 1 and due today.
func (s *Simulator) AddOrder(order Order) (id string) {
	defer s.lock()()
	return s.addOrder(order)
}

// AddOrders stores many orders as AddOrder does.
func (s *Simulator) AddOrders(orders ...Order) {
	defer s.lock()()
	for _, order := range orders {
		s.addOrder(order)
	}
}

// ManyOrders returns n sent orders to 500 suppliers, spread evenly over the ten
// years before a day.
func ManyOrders(n int, day time.Time) []Order {
	many := make([]Order, n)
	for i := range many {
		many[i] = Order{Name: fmt.Sprint("Lieferant ", i%500), IBAN: IBAN(5000 + i%500), Cents: int64(100 + i%90_000),
			Purpose: fmt.Sprint("Rechnung ", i+1), Due: dayOf(day).AddDate(0, 0, -1-(n-1-i)*3650/n), Executed: true}
	}
	return many
}

// CopyOrder duplicates an order as the owner does in Hibiscus: the copy is unsent
// and due today, and keeps all else, its pmtinfid too. It returns the copy's id,
// or nothing for an unknown order.
func (s *Simulator) CopyOrder(id string) (copyID string) {
	defer s.lock()()
	i := s.orderIndex(id)
	if i < 0 {
		return ""
	}
	order := s.orders[i]
	order.Executed, order.Due = false, time.Time{}
	return s.addOrder(order)
}

// ExecuteOrder sends an unsent order whatever its date, as the owner does in
// Hibiscus's desktop program: the bank pays, and the server logs nothing. It
// reports whether there was one.
func (s *Simulator) ExecuteOrder(id string) bool {
	defer s.lock()()
	i := s.orderIndex(id)
	if i < 0 || s.orders[i].Executed {
		return false
	}
	s.pay(s.payment(s.orders[i]))
	s.orders[i].Executed = true
	return true
}

// SortFarDatesLast lists orders as on MariaDB, where those due after January
// 2038 come last, and so are the first that a cut takes.
func (s *Simulator) SortFarDatesLast(on bool) {
	defer s.lock()()
	s.farLast = on
}

func (s *Simulator) addOrder(order Order) string {
	s.lastOrderID++
	order.ID = strconv.Itoa(s.lastOrderID)
	order.AccountID = cmp.Or(order.AccountID, "1")
	if order.Due.IsZero() {
		order.Due = s.now()
	}
	order.Due = dayOf(order.Due)
	s.orders = append(s.orders, order)
	return order.ID
}

// RemoveOrder deletes an order, as the owner might, and reports whether it was there.
func (s *Simulator) RemoveOrder(id string) bool {
	defer s.lock()()
	return s.removeOrder(id)
}

func (s *Simulator) removeOrder(id string) bool {
	i := s.orderIndex(id)
	if i >= 0 {
		s.orders = slices.Delete(s.orders, i, i+1)
	}
	return i >= 0
}

// restoreOrder puts an order back in its place.
func (s *Simulator) restoreOrder(order Order) {
	i, _ := slices.BinarySearchFunc(s.orders, order.ID, func(o Order, id string) int {
		return cmp.Or(cmp.Compare(len(o.ID), len(id)), cmp.Compare(o.ID, id))
	})
	s.orders = slices.Insert(s.orders, i, order)
}

func (s *Simulator) orderIndex(id string) int {
	return slices.IndexFunc(s.orders, func(o Order) bool { return o.ID == id })
}

func (s *Simulator) createOrder(call invocation, out *encoder) error {
	order, err := s.readOrder(call.args[0].(map[string]any))
	if err == nil {
		order.ID = s.addOrder(order)
		s.noteChange(change{created: true, undo: func() { s.removeOrder(order.ID) }})
		s.orderEvent(order, "gespeichert")
		s.write(info(orderService, "created transfer [ID: "+order.ID+" ("+orderClass+")]"))
	} else if s.options.ReturnIDs {
		err = fmt.Errorf("%w; nested exception is: \n\tde.willuhn.util.ApplicationException: %[1]w", err)
	}
	return s.acknowledge(out, order.ID, err)
}

func (s *Simulator) deleteOrder(call invocation, out *encoder) error {
	id := asText(call.args[0])
	_, notNumber := strconv.Atoi(id)
	var err error
	switch i := s.orderIndex(id); {
	case id == "":
		err = errors.New("Keine ID des zu löschenden Datensatzes angegeben")
	case notNumber != nil:
		err = s.sqlError(id)
	case i >= 0:
		order := s.orders[i]
		s.removeOrder(id)
		s.noteChange(change{undo: func() { s.restoreOrder(order) }})
		s.orderEvent(order, "gelöscht")
		s.write(info(orderService, "deleted transfer [ID: "+id+" ("+orderClass+")]"))
	default:
		err = fmt.Errorf("object [id: %s, type: %s] not found", id, orderClass)
	}
	return s.acknowledge(out, id, err)
}

// acknowledge answers create or delete in the server's style.
func (s *Simulator) acknowledge(out *encoder, id string, refusal error) error {
	switch {
	case s.options.ReturnIDs:
		out.text(id)
		return refusal
	case refusal != nil:
		out.text(refusal.Error())
	default:
		out.raw(nilValue)
	}
	return nil
}

// ordersWhere sorts as Hibiscus's lists do: the latest due date first, then the newest id.
func (s *Simulator) ordersWhere(wanted func(*Order) bool) (rows []Order) {
	for i := len(s.orders) - 1; i >= 0; i-- {
		if wanted(&s.orders[i]) {
			rows = append(rows, s.orders[i])
		}
	}
	stamp := func(o Order) int64 {
		if s.farLast && o.Due.Unix() > math.MaxInt32 {
			return math.MinInt64
		}
		return o.Due.Unix()
	}
	slices.SortStableFunc(rows, func(a, b Order) int { return cmp.Compare(stamp(b), stamp(a)) })
	return rows
}

func (s *Simulator) findOrders(call invocation, out *encoder) error {
	matches := like(asText(call.args[0]))
	from, fromErr := parseDate(call.args[1])
	to, toErr := parseDate(call.args[2])
	if err := cmp.Or(fromErr, toErr); err != nil {
		return err
	}
	rows := s.ordersWhere(func(o *Order) bool {
		return !o.Due.Before(from) && (to.IsZero() || !o.Due.After(to)) && (matches(o.IBAN) || matches(o.Name) || matches(o.Purpose))
	})
	writeList(s, out, each(rows), func(o *Order) {
		out.odd = s.odd[rowKey{FindOrders, o.ID}]
		out.members("purposecode", o.PurposeCode, "ausgefuehrt", strconv.FormatBool(o.Executed),
			"betrag", s.options.Locale.format(o.Cents), "termin", call.date(o.Due), "textschluessel", "", "blz", o.BIC,
			"konto", o.AccountID, "kontonummer", o.IBAN, "endtoendid", o.EndToEndID)
		if !s.options.OldServer {
			out.members("instantpayment", strconv.FormatBool(o.Instant))
		}
		out.members("name", o.Name, "id", o.ID, "pmtinfid", o.PmtInfID)
		var purpose []string
		if o.Purpose != "" {
			purpose = []string{o.Purpose}
		}
		out.lines("verwendungszweck", purpose)
	})
	return nil
}
