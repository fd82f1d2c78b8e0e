package synclog

import (
	"regexp"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

// The source and the whole message must match: other rows quote purposes and
// names, which anyone can write.
const executor = "ExecuteServiceImpl"

var startMessage = regexp.MustCompile(`^synchronizing \d+ backends$`)

func isStart(row hibiscus.LogRow) bool {
	return strings.HasSuffix(row.Source, executor) && startMessage.MatchString(row.Message)
}

func isFinish(row hibiscus.LogRow) bool {
	return strings.HasSuffix(row.Source, executor) && row.Message == "no more backends. synchronization done"
}

func isSecondStart(row hibiscus.LogRow) bool {
	return strings.HasSuffix(row.Source, executor) && strings.HasPrefix(row.Message, "synchronization already running")
}

func isFailure(row hibiscus.LogRow) bool {
	return row.Level == "ERROR" || row.Level == "FATAL" ||
		strings.HasSuffix(row.Source, "SynchronizeErrorMessageConsumer") ||
		strings.Contains(row.Message, "Synchronisierung abgebrochen") && !quotesAnOrder(row)
}

// quotesAnOrder reports whether a row holds a payee's name or a purpose.
func quotesAnOrder(row hibiscus.LogRow) bool {
	return strings.HasPrefix(row.Message, "[aueberweisung:") ||
		strings.HasPrefix(row.Message, "Führe Geschäftsvorfall aus:") ||
		strings.HasPrefix(row.Message, "Fehler beim Ausführen des Auftrages an ")
}
