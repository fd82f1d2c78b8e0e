package simulator

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

func (s *Simulator) serveREST(w http.ResponseWriter, r *http.Request, resource string) {
	s.mu.Lock()
	s.stats.RESTGets++
	s.mu.Unlock()
	s.callHook(REST)
	s.answer(w, r, REST, func() reply {
		var value any
		count, err := strconv.Atoi(strings.TrimPrefix(resource, "log/last/"))
		switch {
		case resource == "log/last":
			value = s.lastRows(ringSize)
		case strings.HasPrefix(resource, "log/last/") && err == nil && count >= 0:
			value = s.lastRows(count)
		case resource == "hibiscus/jobs/list":
			value = s.jobs()
		case resource == "plugins/hibiscus.server/services/scheduler/status":
			value = map[string]string{"started": strconv.FormatBool(!s.nextSync.IsZero())}
		default:
			return errorPage(http.StatusNotFound)
		}
		body, err := json.MarshalIndent(value, "", "  ")
		if err != nil {
			return errorPage(http.StatusInternalServerError)
		}
		return reply{http.StatusOK, "application/json", body}
	})
}

func (s *Simulator) lastRows(count int) []map[string]string {
	rows := []map[string]string{}
	for _, row := range slices.Backward(s.log[max(0, len(s.log)-count):]) {
		rows = append(rows, map[string]string{"date": row.Time.Format(germanStamp), "level": row.Level,
			"class": row.Source, "method": "run", "text": string(appendEscaped(nil, row.Message))})
	}
	return rows
}
