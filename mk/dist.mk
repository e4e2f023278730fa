# make dist: the files that git tracks, as they are now, and their revision.

DIST_NAME := warpgauge-$(VERSION)
DIST_FOLDER ?= build

.PHONY: dist
dist: export DIST_FOLDER := $(DIST_FOLDER)
dist:
	@test -e .git || { echo "make dist needs a git checkout, and this is none." >&2; exit 2; }
	@set -e; work=$$(mktemp -d); trap 'rm -rf "$$work"' EXIT; \
	git ls-files -z >"$$work/files"; \
	echo '$(REVISION)' >"$$work/.revision"; \
	tar -czf "$$work/archive" --transform='s|^|$(DIST_NAME)/|S' --owner=0 --group=0 --numeric-owner \
	    --mode=go=u,go-w --mtime="@$$(git log -1 --format=%ct)" \
	    --null -T "$$work/files" -C "$$work" .revision; \
	install -D -m 644 "$$work/archive" "$$DIST_FOLDER/$(DIST_NAME).tar.gz"
	@echo "Wrote $$DIST_FOLDER/$(DIST_NAME).tar.gz, of revision $(REVISION)."
