package hibiscus

import (
	"cmp"
	"context"
	"regexp"
	"strconv"
	"time"
)

// "3:07 h" or "2 Tag(e), 3:07 h"
var uptimeWords = regexp.MustCompile(`^(?:(\d{1,5}) \D+)?(\d\d?):(\d\d) h$`)

// Started gives the second at which Hibiscus started, by its own clock and in its
// own zone, by a route that a proxy may hide. Hibiscus writes times without a
// zone, so the client keeps this one for the pages that it reads from then on.
func (c *Client) Started(ctx context.Context) (time.Time, error) {
	var reply struct{ Started, Uptime string }
	now, err := c.rest(ctx, "uptime", "system/uptime", 1, &reply)
	if err != nil {
		return time.Time{}, err
	}
	onClock, err := time.Parse(germanMinute+":05", reply.Started)
	parts := uptimeWords.FindStringSubmatch(reply.Uptime)
	if err != nil || parts == nil {
		return time.Time{}, nonsense("no time of its start")
	}
	about := cmp.Or(now, time.Now())
	for i, unit := range []time.Duration{24 * time.Hour, time.Hour, time.Minute} {
		count, _ := strconv.Atoi(parts[i+1])
		about = about.Add(-time.Duration(count) * unit)
	}
	offset := onClock.Sub(about).Round(15 * time.Minute) // as that of every zone is
	started := onClock.Add(-offset).In(berlin())
	if _, inBerlin := started.Zone(); inBerlin != int(offset.Seconds()) {
		started = started.In(time.FixedZone("", int(offset.Seconds())))
	}
	c.knownZone.Store(started.Location())
	return started, nil
}

func (c *Client) zone() *time.Location { return cmp.Or(c.knownZone.Load(), berlin()) }
