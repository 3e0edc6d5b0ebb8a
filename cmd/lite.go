package cmd

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/go-pavlov/pavlov/internal/lite"
	"github.com/go-pavlov/pavlov/kernelext/cell"
)

func liteCommand(source fs.FS) *cobra.Command {
	site := lite.Site{Source: source}
	var serve bool
	var port uint16
	cmd := &cobra.Command{
		Use:   "lite DIR",
		Short: "Build a web site where the notebooks and assignments run in the reader's browser",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := cell.Supported(); err != nil { // the pages are made by running notebooks
				return err
			}
			if err := needs(cmd, "--serve", serve, "port"); err != nil {
				return err
			}
			site.Out, site.Log = args[0], cmd.OutOrStdout()
			showProgress(cmd, &site.Pages)
			ctx, stop := untilStopped(cmd, os.Interrupt)
			defer stop()
			if serve {
				return buildAndServe(ctx, site, port)
			}
			if err := site.Build(ctx); err != nil {
				return err
			}
			_, err := fmt.Fprintf(site.Log, "The site is in %s. Put it on any static host, or try it here with --serve.\n", site.Out)
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&site.Include, "include", nil, "also publish this `file` or folder from notebooks/, such as data, or this package's folder; may be repeated")
	flags.BoolVar(&serve, "serve", false, "then serve the site to this computer alone")
	// A browser keeps a site's saved work by its address, so the port must not vary.
	flags.Uint16Var(&port, "port", 8765, "the port to serve on")
	return cmd
}

func buildAndServe(ctx context.Context, site lite.Site, port uint16) error {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(int(port))))
	if err != nil {
		return fmt.Errorf("%w: choose another with --port", err)
	}
	defer func() { _ = listener.Close() }()
	if err := site.Build(ctx); err != nil {
		return err
	}
	if _, err := fmt.Fprintf(site.Log, "Open http://%s/ in a browser. Ctrl-C stops serving.\n", listener.Addr()); err != nil {
		return err
	}
	server := &http.Server{Handler: http.FileServerFS(os.DirFS(site.Out))}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
