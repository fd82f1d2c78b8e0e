package simulator

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Payment is money that left the bank.
type Payment struct {
	OrderID    string    `json:"order_id"` // with BatchID, empty for a payment made outside Hibiscus
	BatchID    string    `json:"batch_id"`
	AccountID  string    `json:"account_id"`
	Name       string    `json:"name"`
	IBAN       string    `json:"iban"`
	Cents      int64     `json:"cents"`
	Currency   string    `json:"currency"` // the account's
	Purpose    string    `json:"purpose"`  // with $tag, $monat and $jahr filled in
	Instant    bool      `json:"instant"`
	PmtInfID   string    `json:"pmtinfid"`
	EndToEndID string    `json:"endtoendid"`
	Date       time.Time `json:"date"`
	Returned   bool      `json:"returned"` // the money came back
}

// movement is a booking that Hibiscus has yet to fetch.
type movement struct {
	Transaction
	counted bool // in the balance that Hibiscus has
}

func (p Payment) booking() Transaction {
	return Transaction{AccountID: p.AccountID, Date: p.Date, Cents: -p.Cents, Name: p.Name, IBAN: p.IBAN,
		Kind: "Überweisung", GVCode: "116", Purpose: []string{p.Purpose}, EndToEndID: p.EndToEndID, CustomerRef: p.PmtInfID}
}

// Bookings is how the bank reports what it has paid.
type Bookings struct {
	// DelayDays is how long after a payment its booking is dated and can be fetched.
	DelayDays int `json:"delay_days"`
	// Bare bookings carry neither the end-to-end id nor the pmtinfid.
	Bare bool `json:"bare"`
	// Fail makes the bank refuse the bookings in a sync, though the balance arrives.
	Fail bool `json:"fail"`
}

// SetBookings applies to every payment that is not yet fetched.
func (s *Simulator) SetBookings(bookings Bookings) {
	defer s.lock()()
	s.bookings = bookings
}

// Payments returns what the bank really paid, oldest first, whatever Hibiscus
// believes. An order that is scheduled at the bank is among them from its day on.
func (s *Simulator) Payments() []Payment {
	defer s.lock()()
	payments, today := []Payment{}, s.Today()
	for _, p := range s.payments {
		if !p.Date.After(today) {
			payments = append(payments, p)
		}
	}
	return payments
}

// PayOutside pays as the bank's app or a standing order would: Hibiscus learns of
// it only from its booking. By default it is on account 1 and today.
func (s *Simulator) PayOutside(payment Payment) {
	defer s.lock()()
	payment.OrderID, payment.BatchID = "", ""
	s.pay(payment)
}

// ReturnPayment is the payee's bank sending back the latest payment of an order,
// today. An empty id means one made outside Hibiscus. It reports whether there was one.
func (s *Simulator) ReturnPayment(orderID string) bool {
	defer s.lock()()
	for i, p := range slices.Backward(s.payments) {
		if p.OrderID == orderID && p.BatchID == "" && !p.Returned {
			s.payments[i].Returned = true
			credit := p.booking()
			credit.Date, credit.Cents, credit.Kind, credit.GVCode, credit.CustomerRef = s.Today(), p.Cents, "Rücküberweisung", "159", ""
			s.unfetched = append(s.unfetched, movement{Transaction: credit})
			return true
		}
	}
	return false
}

// FetchBookings brings the bookings of all accounts into Hibiscus, as a sync
// that sends nothing would, and logs nothing.
func (s *Simulator) FetchBookings() {
	defer s.lock()()
	for _, account := range s.accounts {
		if !account.Offline && !account.Disabled {
			s.fetchStatement(account.ID)
		}
	}
}

func (s *Simulator) payment(o Order) Payment {
	p := Payment{OrderID: o.ID, AccountID: o.AccountID, Name: o.Name, IBAN: o.IBAN, Cents: o.Cents,
		Purpose: s.fillIn(o.Purpose), Instant: o.Instant, PmtInfID: o.PmtInfID, EndToEndID: o.EndToEndID}
	if o.AtBank && o.Due.After(s.Today()) {
		p.Date = o.Due
	}
	return p
}

func (s *Simulator) fillIn(purpose string) string {
	if !strings.Contains(purpose, "$") {
		return purpose
	}
	now := s.now()
	return strings.NewReplacer("$tag", now.Format("02"), "$monat", now.Format("01"), "$jahr", now.Format("2006")).Replace(purpose)
}

func (s *Simulator) pay(payments ...Payment) {
	for _, p := range payments {
		p.AccountID, p.IBAN, p.Date = cmp.Or(p.AccountID, "1"), compact(p.IBAN), dayOf(cmp.Or(p.Date, s.now()))
		if account := s.account(p.AccountID); account != nil {
			p.Currency = account.currency()
		}
		s.payments, s.unfetched = append(s.payments, p), append(s.unfetched, movement{Transaction: p.booking()})
	}
}

// fetchBalance counts the movements that are due into the account's balance.
func (s *Simulator) fetchBalance(accountID string) {
	account := s.account(accountID)
	if account == nil {
		return
	}
	s.protocolOf(account) // before its first date is gone
	account.BalanceDate = s.Today()
	for i := range s.unfetched {
		m := &s.unfetched[i]
		day := m.Date.AddDate(0, 0, s.bookings.DelayDays)
		if m.AccountID != accountID || m.counted || day.After(s.Today()) {
			continue
		}
		account.Balance += m.Cents
		if account.Available != nil {
			account.Available = new(*account.Available + m.Cents)
		}
		m.Date, m.Balance, m.counted = day, account.Balance, true
	}
}

// fetchStatement brings the bookings since the last one into Hibiscus, and counts them.
func (s *Simulator) fetchStatement(accountID string) int {
	s.fetchBalance(accountID)
	s.addEvent(accountID, false, s.tr(fetchedWords))
	var bookings []Transaction
	s.unfetched = slices.DeleteFunc(s.unfetched, func(m movement) bool {
		if m.AccountID != accountID || !m.counted {
			return false
		}
		if s.bookings.Bare {
			m.EndToEndID, m.CustomerRef = "", ""
		}
		bookings = append(bookings, m.Transaction)
		return true
	})
	s.addTransactions(bookings...)
	return len(bookings)
}
