#!/usr/bin/env bash
# Writes gallery.md and the rendered pictures. Run it from the top of the repository.
set -euo pipefail

cargo build --quiet --release
maskbox=target/release/maskbox

$maskbox render masks -o docs/images/masks.gif --steps 110 --size 640x520
{
    cat <<'HEAD'
# Gallery

These scenes are built in, in teaching order. Open one with `maskbox NAME`, or take a copy to edit with
`maskbox new FILE --from NAME`. Each picture says what to watch and what to try.
HEAD
    $maskbox list | while read -r name title; do
        case $name in
        flappy) moment=(--steps 250 --hitboxes --press "space@12,42,72,102,132,162,192,222") ;;
        sensors) moment=(--steps 104) ;;
        tunnel-hitch) moment=(--steps 70) ;;
        no-wall-bit | own-bullet) moment=(--steps 60) ;;
        *) moment=(--steps 200) ;;
        esac
        $maskbox render "$name" -o "docs/images/$name.png" --size 640x480 "${moment[@]}" >&2
        printf '\n## %s\n\n[%s.toml](../scenes/%s.toml)\n\n![%s](images/%s.png)\n' \
            "$title" "$name" "$name" "$title" "$name"
    done
} >docs/gallery.md
