package simulator

import (
	"cmp"
	"fmt"
)

// otherKind is a job that names an IBAN and takes a TAN, and is no transfer.
type otherKind struct {
	class, code, table string
	name, failure      string // for tr
	question           string
	source, success    string // its last log row
}

var (
	directDebit = &otherKind{
		class: jobClass + "SepaLastschrift", code: "LastSEPA", table: "sepalastschrift",
		name: "%s: (%s) %s von %s (%s) einziehen", failure: "Fehler beim Einziehen der SEPA-Lastschrift von %s: %s",
		question: "Lastschrift von", source: "HBCISepaLastschriftJob", success: "sepa direct debit submitted successfully",
	}
	standingOrder = &otherKind{
		class: jobClass + "SepaDauerauftragStore", code: "DauerSEPANew", table: "sepadauerauftrag",
		name: "%s: (%s) %s an %s (%s), Turnus: Monatlich, am 1. des Monats", failure: "Fehler beim Ausführen des SEPA-Dauerauftrages an %s: %s",
		question: "Dauerauftrag an", source: "HBCISepaDauerauftragStoreJob", success: "dauerauftrag submitted successfully",
	}
)

type otherJob struct {
	Order
	kind *otherKind
}

// AddDirectDebit adds a job to every sync, before the transfers, until the bank
// has taken it. SetBank and SetTAN apply, and SetBankFor by its name or IBAN. It
// is no payment. Its id is counted apart, and so may be a transfer's too.
func (s *Simulator) AddDirectDebit(debit Order) { s.addOther(debit, directDebit) }

// AddStandingOrder adds a new standing order, as AddDirectDebit does.
func (s *Simulator) AddStandingOrder(order Order) { s.addOther(order, standingOrder) }

func (s *Simulator) addOther(o Order, kind *otherKind) {
	defer s.lock()()
	o.ID, o.AccountID = fmt.Sprint(len(s.others)+1), cmp.Or(o.AccountID, "1")
	s.others = append(s.others, &otherJob{o, kind})
}

func (s *Simulator) dueOthers(a Account) (turns []*turn) {
	for _, o := range s.others {
		if !o.Executed && o.AccountID == a.ID {
			name := s.tr(o.kind.name, a.longName(), o.Purpose, s.options.Locale.format(o.Cents)+" "+a.currency(), o.Name, inFours(o.IBAN))
			turns = append(turns, &turn{job: job{a.ID, name, o.kind.class}, code: o.kind.code, payee: o.Name, other: o,
				bank: cmp.Or(s.bankFor[o.Name], s.bankFor[compact(o.IBAN)], s.bank)})
		}
	}
	return turns
}

func (d *dialog) checkOther(t *turn, errorText string) {
	o := t.other
	if o.Executed = t.answer.executed(); !o.Executed {
		d.jobFailed(d.s.tr(o.kind.failure, o.Name, errorText))
		return
	}
	if o.kind == directDebit {
		d.log(info("AbstractBaseUeberweisungImpl", fmt.Sprintf("[%s] (%s) - executed: true", t.record(), o.Purpose)))
	}
	d.log(info(o.kind.source, o.kind.success))
}

// record is how the log names a job's row in the database.
func (t *turn) record() string {
	if t.other != nil {
		return t.other.kind.table + ":" + t.other.ID
	}
	return "aueberweisung:" + t.id
}
