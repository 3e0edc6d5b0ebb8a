// Package notebooks holds the numbered notebooks. Run them with "pavlov run".
package notebooks
