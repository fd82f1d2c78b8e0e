package hibiscus

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// The calls in this file use Hibiscus's REST routes, and wait for no turn. A
// proxy may hide those routes, so an error means no more than "unknown".

func (c *Client) rest(ctx context.Context, name, route string, maxMiB int64, reply any) (now time.Time, err error) {
	body, err := c.send(ctx, request{name: name, path: "/webadmin/rest/" + route, maxMiB: maxMiB, timeout: pageTimeout, clock: &now})
	if err == nil && json.Unmarshal(body, reply) != nil {
		err = nonsense("no JSON from %s", route)
	}
	return now, err
}

func restList[T any](ctx context.Context, c *Client, name, route string, read func(*fields) T) ([]T, error) {
	var reply any
	if _, err := c.rest(ctx, name, route, 8, &reply); err != nil {
		return nil, err
	}
	rows, err := rowsOf(reply)
	if err != nil {
		return nil, err
	}
	return readRows(rows, read)
}

// SchedulerRunning reports whether Hibiscus starts syncs by itself. A proxy may
// hide the route that tells, so an error means little.
func (c *Client) SchedulerRunning(ctx context.Context) (bool, error) {
	var status struct{ Started string }
	if _, err := c.rest(ctx, "scheduler", "plugins/hibiscus.server/services/scheduler/status", 1, &status); err != nil {
		return false, err
	}
	if status.Started != "true" && status.Started != "false" {
		return false, nonsense("no scheduler status")
	}
	return status.Started == "true", nil
}

// OpenOrders lists the unsent orders, without their Fields, by a route that a
// proxy may hide. [Client.UnsentOrders] works without it.
func (c *Client) OpenOrders(ctx context.Context) ([]Order, error) {
	return restList(ctx, c, "open_orders", "hibiscus/ueberweisung/list/open", func(f *fields) Order {
		order := Order{
			Account: f.id("konto_id"), Name: f.text("empfaenger_name"), IBAN: f.iban("empfaenger_konto"), BIC: sepa.BIC(f.text("empfaenger_bic")),
			Amount: f.double("betrag"), Purpose: f.text("zweck"), Due: f.date("termin"), Instant: f.text("instantpayment") == "1",
			PaymentInfoID: f.text("pmtinfid"), EndToEndID: f.text("endtoendid"), PurposeCode: f.text("purposecode"),
			AtBank: f.text("banktermin") == "1",
		}
		order.Unreadable, order.ID = f.forgive(), f.id("id")
		return order
	})
}

// Versions gives the version of each plugin, such as "hibiscus" and
// "hibiscus.xmlrpc", by a route that a proxy may hide.
func (c *Client) Versions(ctx context.Context) (map[string]string, error) {
	versions := map[string]string{}
	_, err := restList(ctx, c, "versions", "plugins/list", func(f *fields) bool {
		f.check("version", f.text("version") != "")
		versions[f.text("name")] = f.text("version")
		return true
	})
	if err != nil {
		return nil, err
	}
	return versions, nil
}

// AccountFlags is what [Client.Accounts] does not tell of an account.
type AccountFlags struct {
	// No sync sends the orders of a disabled or an offline account.
	Disabled, Offline bool
	// Card is true if the bank or the owner has marked it as a credit card's.
	Card bool
}

// AccountFlags gives the flags of every account, by a route that a proxy may hide.
func (c *Client) AccountFlags(ctx context.Context) (map[ID]AccountFlags, error) {
	const disabled, offline = 1, 2
	flags := map[ID]AccountFlags{}
	_, err := restList(ctx, c, "account_flags", "hibiscus/konto/list", func(f *fields) bool {
		bits, kind := optional(f, "flags", f.number), optional(f, "acctype", f.number)
		flags[f.id("id")] = AccountFlags{Disabled: bits&disabled != 0, Offline: bits&offline != 0, Card: kind/10 == 5} // FinTS: 50 to 59
		return true
	})
	if err != nil {
		return nil, err
	}
	return flags, nil
}

// PendingBookings gives the transactions of an account's last days that the bank
// has only announced, by a route that a proxy may hide. Hibiscus sends all
// transactions of those days, so keep them few.
func (c *Client) PendingBookings(ctx context.Context, account ID, days int) ([]ID, error) {
	const pending, most = 2, 9999
	if account == 0 || account > most || days < 1 || days > most { // Hibiscus would log an error
		return nil, fmt.Errorf("Hibiscus tells pending bookings only for an account id and a number of days from 1 to %d", most)
	}
	var ids []ID
	_, err := restList(ctx, c, "pending_bookings", "hibiscus/konto/"+account.String()+"/umsaetze/days/"+strconv.Itoa(days), func(f *fields) bool {
		if id := f.id("id"); optional(f, "flags", f.number)&pending != 0 {
			ids = append(ids, id)
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	return ids, nil
}
