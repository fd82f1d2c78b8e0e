package caddymodule

import (
	"os"

	"github.com/caddyserver/caddy/v2"
	caddycmd "github.com/caddyserver/caddy/v2/cmd"
	"github.com/spf13/cobra"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/setup"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/version"
)

var commands = []caddycmd.Command{
	{
		Name: "demo", Usage: "[--listen ADDR] [--once]",
		Short: "Serves a simulated Hibiscus, and walks through a balance and a transfer",
		CobraFunc: func(cmd *cobra.Command) {
			listen := cmd.Flags().String("listen", "", "Loopback address to serve on (default: 127.0.0.1:8000, or a free port)")
			once := cmd.Flags().Bool("once", false, "Exit after the walk")
			action(cmd, func() error { return runDemo(cmd.Context(), *listen, *once, cmd.OutOrStdout()) })
		},
	},
	{
		Name: "serve", Short: "Serves MCP as the HIBISCUS_* variables say",
		CobraFunc: func(cmd *cobra.Command) { action(cmd, serve) },
	},
	{
		Name: "apply", Usage: "PID", Short: "Makes a running server reload its Caddyfile, and fails if it does not",
		CobraFunc: func(cmd *cobra.Command) {
			action(cmd, func() error { return apply(cmd.OutOrStdout(), cmd.Flags().Arg(0)) })
			cmd.Args = cobra.MaximumNArgs(1)
		},
	},
	{
		Name: "doctor", Usage: "[--dir DIR] [--notify]", Short: "Checks the variables, the Caddyfile and Hibiscus, and changes nothing",
		CobraFunc: func(cmd *cobra.Command) {
			dir := cmd.Flags().String("dir", "", "The folder in which setup ran (default: this one, unless a HIBISCUS_MCP_* variable is set)")
			notify := cmd.Flags().Bool("notify", false, "Send a test notification to the webhook and to each device")
			action(cmd, func() error { return runDoctor(cmd.Context(), *dir, *notify, cmd.OutOrStdout()) })
		},
	},
	{
		Name: "token", Usage: "[NAME]", Short: "Makes a client token, and prints it with its Caddyfile lines",
		CobraFunc: func(cmd *cobra.Command) {
			action(cmd, func() error { return printToken(cmd.OutOrStdout(), cmd.Flags().Arg(0)) })
			cmd.Args = cobra.MaximumNArgs(1)
		},
	},
	{
		Name: "passkey", Usage: "OWNER [--config FILE]", Short: "Prints the link with which an owner adds a passkey",
		CobraFunc: func(cmd *cobra.Command) {
			config := cmd.Flags().String("config", "", "The server's Caddyfile (default: HIBISCUS_MCP_CADDYFILE, or ./Caddyfile)")
			action(cmd, func() error { return printPasskeyLinks(cmd.OutOrStdout(), cmd.Flags().Arg(0), *config) })
			cmd.Args = cobra.MaximumNArgs(1)
		},
	},
	{
		Name: "setup", Usage: "[--no-config] [--start[=service|container]] [--dir DIR]", Short: "Asks a few questions, and starts the service; setup.sh runs it",
		CobraFunc: func(cmd *cobra.Command) {
			options := setup.Options{Stdin: os.Stdin, Stdout: os.Stdout, LookupEnv: os.LookupEnv, Caddy: setup.Caddy{Load: inspectAsService, Invite: invite}}
			cmd.Flags().BoolVar(&options.NoConfig, "no-config", false, "Ask nothing, and render from the files that are there")
			cmd.Flags().StringVar(&options.Start, "start", "", "As --no-config, and then start the service or the container; alone, the one that is installed")
			cmd.Flags().Lookup("start").NoOptDefVal = setup.StartUsual
			cmd.Flags().StringVar(&options.Dir, "dir", ".", "The checkout")
			action(cmd, func() error {
				options.Nested = cmd.Parent() != cmd.Root()
				return setup.Run(options)
			})
		},
	},
}

func action(cmd *cobra.Command, run func() error) {
	cmd.SetHelpTemplate("{{.Short}}\n\n{{.UsageString}}") // without the link to Caddy's manual
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(*cobra.Command, []string) error { return run() }
}

// In any Caddy the commands stand under one name, so that none collides with another plugin's.
func init() {
	caddycmd.RegisterCommand(caddycmd.Command{
		Name: "hibiscus-mcp", Usage: "<command>", Short: "Commands of Hibiscus MCP",
		CobraFunc: func(parent *cobra.Command) {
			parent.Version = version.String()
			action(parent, parent.Help)
			for _, command := range commands {
				child := &cobra.Command{Use: command.Name + " " + command.Usage, Short: command.Short}
				command.CobraFunc(child)
				parent.AddCommand(child)
			}
		},
	})
}

// StandAlone makes the binary ours: it gets our name, help and version, and our
// commands stand beside Caddy's own. Call it once, before caddycmd.Main. If the
// arguments ask for the help or the version, it prints that and exits.
func StandAlone() {
	caddy.CustomBinaryName = "hibiscus-mcp"
	caddy.CustomVersion = version.String()
	caddy.CustomLongDescription = "Hibiscus MCP lets an AI assistant read balances and pay bills through your Hibiscus Server."
	for _, command := range commands {
		caddycmd.RegisterCommand(command)
	}
	if printOwn(os.Stdout, os.Args[1:]) {
		os.Exit(0)
	}
}
