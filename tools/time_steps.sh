#!/usr/bin/env bash
# Tells where the time of a make run went. `make TIMES=FILE` uses the first form as its shell.
#
#   time_steps.sh run FILE STEP -c COMMAND    runs a command of a step, and adds its times to the file
#   time_steps.sh report FILE                 prints each step that took a second or more, the costliest first
set -u

case ${1:-} in
run)
    TIMEFORMAT="$3 %0R %U %S"
    { time sh "${@:4}" 2>&9 9>&-; } 9>&2 2>>"$2"
    ;;
report)
    echo "processor s  elapsed s  step"
    tr , . <"$2" | LC_ALL=C awk '
        { elapsed[$1] += $2; used[$1] += $3 + $4; total += $3 + $4 }
        END {
            for (step in used) if (elapsed[step]) printf "%11.0f %10d  %s\n", used[step], elapsed[step], step
            printf "%11.0f %10s  all steps\n", total, ""
        }' | sort -rn
    ;;
*)
    echo "usage: time_steps.sh run|report ..." >&2
    exit 2
    ;;
esac
