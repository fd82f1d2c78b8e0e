package mcptest

import "github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"

// Bill gives valid arguments of create_transfer, changed by pairs of name and value.
func Bill(changes ...any) Args {
	args := Args{
		"account_id": simulator.CheckingID, "recipient_name": simulator.AnnaName, "recipient_iban": simulator.AnnaIBAN,
		"amount": 12.5, "purpose": "Kinokarten",
	}
	for i := 0; i < len(changes); i += 2 {
		args[changes[i].(string)] = changes[i+1]
	}
	return args
}
