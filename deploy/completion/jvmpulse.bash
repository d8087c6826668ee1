# Made by `jvmpulse completion bash`.
# shellcheck shell=bash

_jvmpulse() {
  local command=server flag='' offer='' word=$2 i
  local -A offers=()  # of each flag that takes a value
  local -a flags=()
  local commands='check top threads profile memory incidents report replay metrics findings completion man'
  for ((i = 1; i < COMP_CWORD; i++)); do
    if [[ " $commands " == *" ${COMP_WORDS[i]} "* && ${COMP_WORDS[i - 1]} != = ]]; then
      command=${COMP_WORDS[i]}
      break
    fi
  done
  [[ $command != server ]] || offer=$commands
  case $command in
    server | check | top | threads | profile | memory | incidents | report | replay | metrics | findings | completion | man)
      flags+=(--help)
      ;;&
    server)
      flags+=(--version)
      ;;&
    server | check | top)
      offers["--config.file"]='FILES'
      offers["--web.listen-address"]=''
      offers["--web.telemetry-path"]=''
      offers["--web.config.file"]='FILES'
      flags+=(--web.share-code --no-web.share-code)
      offers["--metrics.set"]='full lean'
      flags+=(--metrics.drop-in-labels --no-metrics.drop-in-labels)
      offers["--target.pid"]='JVMS'
      offers["--target.match"]=''
      offers["--target.exclude"]=''
      offers["--gc-log"]='FILES'
      flags+=(--read-memory --no-read-memory)
      offers["--sample.interval"]=''
      offers["--first-sample"]='omit zero minus-one'
      offers["--entitlement.cores"]=''
      offers["--entitlement.hypervisor-cores"]=''
      offers["--threads.max-pools"]=''
      offers["--sizing.min-window"]=''
      flags+=(--storage --no-storage)
      offers["--storage.max-size"]=''
      offers["--storage.retention"]=''
      offers["--log.level"]='debug info warn error'
      offers["--log.format"]='text json'
      flags+=(--collector.machine_cpu --no-collector.machine_cpu)
      flags+=(--collector.exporter --no-collector.exporter)
      flags+=(--collector.exits --no-collector.exits)
      flags+=(--collector.target_info --no-collector.target_info)
      flags+=(--collector.process_cpu --no-collector.process_cpu)
      flags+=(--collector.entitlement --no-collector.entitlement)
      flags+=(--collector.threads --no-collector.threads)
      flags+=(--collector.java_threads --no-collector.java_threads)
      flags+=(--collector.executors --no-collector.executors)
      flags+=(--collector.stacks --no-collector.stacks)
      flags+=(--collector.vm --no-collector.vm)
      flags+=(--collector.hsperfdata --no-collector.hsperfdata)
      flags+=(--collector.client_java --no-collector.client_java)
      flags+=(--collector.micrometer --no-collector.micrometer)
      flags+=(--collector.mutator_cpu --no-collector.mutator_cpu)
      flags+=(--collector.gc_pauses --no-collector.gc_pauses)
      flags+=(--collector.gc_stalls --no-collector.gc_stalls)
      flags+=(--collector.gc_forecasts --no-collector.gc_forecasts)
      flags+=(--collector.g1_model --no-collector.g1_model)
      flags+=(--collector.copy_scan --no-collector.copy_scan)
      flags+=(--collector.heap_outlook --no-collector.heap_outlook)
      flags+=(--collector.heap_trace --no-collector.heap_trace)
      flags+=(--collector.native_memory --no-collector.native_memory)
      flags+=(--collector.memory --no-collector.memory)
      flags+=(--collector.resources --no-collector.resources)
      flags+=(--collector.cpu_demand --no-collector.cpu_demand)
      flags+=(--collector.health --no-collector.health)
      flags+=(--collector.findings --no-collector.findings)
      flags+=(--collector.checkup --no-collector.checkup)
      flags+=(--collector.sizing --no-collector.sizing)
      ;;&
    server | check | top | threads | profile | memory)
      offers["--target.names"]='command service'
      offers["--path.procfs"]='FOLDERS'
      offers["--path.sysfs"]='FOLDERS'
      offers["--path.logs"]='FOLDERS'
      ;;&
    server | check | top | replay)
      offers["--forecast.alpha"]=''
      offers["--forecast.sigma"]=''
      offers["--forecast.coverage"]=''
      ;;&
    server | check | top | incidents | report)
      offers["--storage.path"]='FOLDERS'
      ;;&
    check | top)
      offers["--duration"]=''
      offers["--fail-on"]='critical warning'
      ;;&
    check | top | threads | profile | memory | incidents | report)
      offers["--server"]=''
      offers["--server.user"]=''
      offers["--server.password-file"]='FILES'
      offers["--server.ca-file"]='FILES'
      offers["--server.name"]=''
      offers["--server.cert-file"]='FILES'
      offers["--server.key-file"]='FILES'
      offers["--server.timeout"]=''
      ;;&
    top)
      offer='JVMS'
      flags+=(--once)
      flags+=(--json)
      ;;&
    threads)
      offers["--format"]='text grouped json'
      ;;&
    threads | profile | memory)
      offer='JVMS'
      offers["--config.file"]='FILES'
      ;;&
    profile)
      offers["--duration"]=''
      offers["--kind"]='cpu wall'
      offers["--format"]='text html pprof collapsed'
      ;;&
    memory)
      offers["--duration"]=''
      offers["--format"]='text json'
      ;;&
    incidents)
      offers["--format"]='text json'
      offers["--id"]=''
      ;;&
    incidents | report)
      offer='JVMS'
      offers["--since"]=''
      offers["--until"]=''
      offers["--config.file"]='FILES'
      ;;&
    replay)
      offer='FILES'
      offers["--format"]='text json jsonl prometheus html'
      offers["--since"]=''
      offers["--until"]=''
      offers["--config.file"]='FILES'
      ;;&
    completion)
      offer='bash zsh fish'
      ;;&
  esac

  # Bash makes three words of --flag=value.
  if [[ $3 == = ]]; then
    flag=${COMP_WORDS[COMP_CWORD - 2]}
  elif [[ ${COMP_WORDS[COMP_CWORD]} == = || ${offers[${3:-.}]+known} ]]; then
    flag=$3
  elif [[ $word == -* ]]; then
    offer=${flags[*]}
    for i in "${!offers[@]}"; do offer+=" $i="; done
  fi
  [[ -z $flag ]] || offer=${offers[$flag]-}

  COMPREPLY=()
  case $offer in
    FILES) compopt -o default ;;
    FOLDERS) compopt -o dirnames ;;
    JVMS) mapfile -t COMPREPLY < <(compgen -W "$(pgrep -x java 2>/dev/null)" -- "$word") ;;
    *) mapfile -t COMPREPLY < <(compgen -W "$offer" -- "$word") ;;
  esac
  [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace
}

complete -F _jvmpulse jvmpulse
