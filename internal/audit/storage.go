package audit

import "go.uber.org/zap"

// StorageFailed notes that a passkey or a grant could not be read or written. The error names a key at most.
func (t *Trail) StorageFailed(err error) {
	failed := Record{Event: "storage", Outcome: "failed"}
	if !t.budget.isSpent(failed) {
		t.print(t.log, zap.ErrorLevel, "passkeys or connected apps cannot be read or saved", zap.Error(err))
	}
	t.Write(failed)
}

// Damaged names stored files that cannot be used. Each disables one passkey or grant.
func (t *Trail) Damaged(files ...error) {
	for _, err := range files {
		t.log.Error("a passkey or a connected app does not work", zap.Error(err))
		t.Write(Record{Event: "storage", Outcome: "damaged"})
	}
}
