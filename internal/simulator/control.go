package simulator

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"
)

const maxSetupBytes = 1 << 20

// setup is the JSON of Control. What is left out stays as it is, and the parts
// take effect in this order. Dates are "2026-12-24" or a number of days from today.
type setup struct {
	Bank          Bank            `json:"bank"`
	BankFor       map[string]Bank `json:"bank_for"`
	LimitCents    *int64          `json:"limit_cents"`
	Bookings      *Bookings       `json:"bookings"`
	Share         map[string]bool `json:"share"`
	HideREST      *bool           `json:"hide_rest"`
	LatencyMS     *[2]float64     `json:"latency_ms"` // of a call, and of a row
	ClockAheadMS  *int64          `json:"clock_ahead_ms"`
	FarDatesLast  *bool           `json:"far_dates_last"`
	Schedule      *setupSchedule  `json:"schedule"`
	Scheduler     *bool           `json:"scheduler"` // whether it runs
	TakeBack      []string        `json:"take_back"` // the next "create" or "delete"
	Ignore        []string        `json:"ignore"`    // the same
	TAN           *setupTAN       `json:"tan"`
	AddAccounts   []string        `json:"add_accounts"` // "dollar" or "card"
	AddOrders     []setupOrder    `json:"add_orders"`
	CopyOrders    []string        `json:"copy_orders"`
	ExecuteOrders []string        `json:"execute_orders"`
	RemoveOrders  []string        `json:"remove_orders"`
	AddBatches    []setupBatch    `json:"add_batches"`
	AddDebits     []Order         `json:"add_direct_debits"`
	AddStanding   []Order         `json:"add_standing_orders"`
	PayOutside    []setupPayment  `json:"pay_outside"`
	Return        []string        `json:"return_payments"` // by order id
	Restart       bool            `json:"restart"`
	Kill          bool            `json:"kill"`
	HoldSync      *bool           `json:"hold_sync"`
	StartSync     bool            `json:"start_sync"`
	ScheduledSync bool            `json:"scheduled_sync"`
	SecondSync    bool            `json:"second_sync"`
	WaitHeld      bool            `json:"wait_held"`
	ApprovePush   bool            `json:"approve_push"`
	WaitIdle      bool            `json:"wait_idle"`
	Fetch         bool            `json:"fetch_bookings"`
	ResetStats    bool            `json:"reset_stats"`
}

type (
	setupTAN struct {
		TAN
		WaitMS int `json:"wait_ms"`
	}
	setupSchedule struct {
		IntervalMS int  `json:"interval_ms"`
		SkipNights bool `json:"skip_nights"`
		SecondMS   int  `json:"second_ms"`
	}
	setupOrder struct {
		Order
		Due setupDay `json:"due"`
	}
	setupBatch struct {
		Batch
		Due setupDay `json:"due"`
	}
	setupPayment struct {
		Payment
		Date setupDay `json:"date"`
	}
	setupDay struct {
		date   time.Time
		offset int
	}
)

func (d *setupDay) UnmarshalJSON(text []byte) (err error) {
	if json.Unmarshal(text, &d.offset) != nil {
		d.date, err = parseDate(strings.Trim(string(text), `"`))
	}
	return err
}

func (d setupDay) from(today time.Time) time.Time {
	return cmp.Or(d.date, today).AddDate(0, 0, d.offset)
}

// Control steers the simulator by one JSON object, for checks in other
// languages. With an error, nothing has changed.
func (s *Simulator) Control(text io.Reader) error {
	var c setup
	decoder := json.NewDecoder(io.LimitReader(text, maxSetupBytes))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&c); err != nil {
		return fmt.Errorf("want one JSON object of up to 1 MiB, with the fields in the simulator's control.go: %w", err)
	}
	if err := c.check(); err != nil {
		return err
	}
	if c.TAN != nil {
		c.TAN.Wait = time.Duration(c.TAN.WaitMS) * time.Millisecond
		if err := s.SetTAN(c.TAN.TAN); err != nil {
			return err
		}
	}
	s.configure(c)
	s.configureServer(c)
	s.populate(c)
	s.act(c)
	return nil
}

var extraAccounts = map[string]func() Account{"dollar": DollarAccount, "card": CardAccount}

var writes = map[string]string{"create": CreateOrder, "delete": DeleteOrder}

func (c setup) check() (err error) {
	banks := append(AllBanks(), "")
	err = refuseIf(!slices.Contains(banks, c.Bank), fmt.Sprintf("bank %q is not one of %v", c.Bank, AllBanks()))
	for _, bank := range c.BankFor {
		err = cmp.Or(err, refuseIf(!slices.Contains(banks, bank), fmt.Sprintf("bank_for: %q is not one of %v", bank, AllBanks())))
	}
	for service := range c.Share {
		err = cmp.Or(err, refuseIf(!slices.Contains(services, service), fmt.Sprintf("share: %q is not one of %v", service, services)))
	}
	for _, name := range c.AddAccounts {
		err = cmp.Or(err, refuseIf(extraAccounts[name] == nil, fmt.Sprintf("add_accounts: %q is neither dollar nor card", name)))
	}
	for _, write := range slices.Concat(c.TakeBack, c.Ignore) {
		err = cmp.Or(err, refuseIf(writes[write] == "", fmt.Sprintf("take_back and ignore: %q is neither create nor delete", write)))
	}
	return err
}

func (s *Simulator) configure(c setup) {
	if c.Bank != "" {
		s.SetBank(c.Bank)
	}
	for payee, bank := range c.BankFor {
		s.SetBankFor(payee, bank)
	}
	if c.LimitCents != nil {
		s.SetLimit(*c.LimitCents)
	}
	if c.Bookings != nil {
		s.SetBookings(*c.Bookings)
	}
	for service, on := range c.Share {
		s.Share(service, on)
	}
	if c.HideREST != nil {
		s.HideREST(*c.HideREST)
	}
	if c.LatencyMS != nil {
		s.SetLatency(time.Duration(c.LatencyMS[0]*1e6), time.Duration(c.LatencyMS[1]*1e6))
	}
}

func (s *Simulator) configureServer(c setup) {
	if c.ClockAheadMS != nil {
		s.SetClockAhead(time.Duration(*c.ClockAheadMS) * time.Millisecond)
	}
	if c.FarDatesLast != nil {
		s.SortFarDatesLast(*c.FarDatesLast)
	}
	if plan := c.Schedule; plan != nil {
		s.SetSchedule(Schedule{time.Duration(plan.IntervalMS) * time.Millisecond, plan.SkipNights, time.Duration(plan.SecondMS) * time.Millisecond})
	}
	if c.Scheduler != nil {
		s.SetScheduler(*c.Scheduler)
	}
	for _, write := range c.TakeBack {
		s.Inject(writes[write], TakenBack, Once)
	}
	for _, write := range c.Ignore {
		s.Inject(writes[write], Ignored, Once)
	}
}

func (s *Simulator) populate(c setup) {
	for _, name := range c.AddAccounts {
		s.AddAccounts(extraAccounts[name]())
	}
	for _, o := range c.AddOrders {
		o.Order.Due = o.Due.from(s.Today())
		s.AddOrder(o.Order)
	}
	for _, id := range c.CopyOrders {
		s.CopyOrder(id)
	}
	for _, id := range c.ExecuteOrders {
		s.ExecuteOrder(id)
	}
	for _, id := range c.RemoveOrders {
		s.RemoveOrder(id)
	}
	for _, b := range c.AddBatches {
		b.Batch.Due = b.Due.from(s.Today())
		s.AddBatch(b.Batch)
	}
	for _, debit := range c.AddDebits {
		s.AddDirectDebit(debit)
	}
	for _, order := range c.AddStanding {
		s.AddStandingOrder(order)
	}
	for _, p := range c.PayOutside {
		p.Payment.Date = p.Date.from(s.Today())
		s.PayOutside(p.Payment)
	}
	for _, id := range c.Return {
		s.ReturnPayment(id)
	}
}

func (s *Simulator) act(c setup) {
	for _, action := range []struct {
		wanted bool
		do     func()
	}{
		{c.Restart || c.Kill, func() { s.reboot(c.Kill) }}, // connections stay open, as the caller's must
		{c.HoldSync != nil, s.releaseHold},
		{c.HoldSync != nil && *c.HoldSync, func() { s.HoldSync() }},
		{c.StartSync, func() { s.StartSync() }},
		{c.ScheduledSync, func() { s.ScheduledSync() }},
		{c.SecondSync, func() { s.SecondSync() }},
		{c.WaitHeld, s.WaitHeld},
		{c.ApprovePush, s.ApprovePush},
		{c.WaitIdle, s.WaitIdle},
		{c.Fetch, s.FetchBookings},
		{c.ResetStats, s.ResetStats},
	} {
		if action.wanted {
			action.do()
		}
	}
}

// withControl adds GET /simulator/stats and, with Options.Control, POST
// /simulator/control, which answers as the former does. They ask for no
// password, and count as nothing but a connection.
func (s *Simulator) withControl() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch path := strings.TrimPrefix(r.URL.Path, s.options.PathPrefix); {
		case path == "/simulator/control" && s.options.Control && r.Method == http.MethodPost:
			if err := s.Control(r.Body); err != nil {
				http.Error(w, err.Error(), http.StatusBadRequest)
				return
			}
		case path != "/simulator/stats":
			s.ServeHTTP(w, r)
			return
		}
		orders := s.Orders()
		for i := range orders { // JSON has no later year
			if orders[i].Due.Year() > 9999 {
				orders[i].Due = Day(9999, 12, 31)
			}
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]any{"stats": s.Stats(), "orders": orders, "batches": s.Batches(),
			"payments": s.Payments(), "running": s.Running(), "open_pushes": s.OpenPushes()})
	})
}
