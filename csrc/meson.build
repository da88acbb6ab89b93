# The core as a static library: a few shared files, and engine.c once for each back end and field.

nist_degrees = [163, 233, 283, 409, 571]
any_degree = [0]

backends = {
  'portable': {'header': 'portable/backend.h', 'lanes': 2, 'degrees': nist_degrees + any_degree},
  'counting': {
    'header': 'portable/backend.h',
    'lanes': 2,
    'degrees': nist_degrees + any_degree,
    'flags': ['-DKL_COUNTING', '-O1'],
  },
  # The widest algorithms on plain integers, so that any processor can test them.
  'emulated': {
    'header': 'portable/backend.h',
    'lanes': 8,
    'degrees': any_degree,
    'flags': ['-O1', '-Wno-psabi'],
  },
}

if host_machine.cpu_family() == 'x86_64'
  pclmul = ['-mpclmul', '-msse4.1']
  avx2 = pclmul + ['-mavx2', '-mbmi', '-mbmi2']
  avx512 = avx2 + ['-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl', '-mavx512vbmi']
  backends += {
    'pclmul': {
      'header': 'pclmul/backend.h',
      'lanes': 2,
      'degrees': nist_degrees + any_degree,
      'flags': pclmul,
    },
    'pclmul_avx2': {
      'header': 'pclmul/backend.h',
      'lanes': 2,
      'degrees': nist_degrees,
      'flags': avx2,
    },
    'vpclmul256': {
      'header': 'vpclmul/backend_256.h',
      'lanes': 4,
      'degrees': nist_degrees,
      'flags': avx2 + ['-mvpclmulqdq'],
    },
    'vpclmul512': {
      'header': 'vpclmul/backend_512.h',
      'lanes': 8,
      'degrees': nist_degrees,
      'flags': avx512 + ['-mvpclmulqdq', '-mgfni', '-mavx512vbmi2'],
    },
  }
elif host_machine.cpu_family() == 'aarch64'
  backends += {
    'pmull': {
      'header': 'pmull/backend.h',
      'lanes': 2,
      'degrees': nist_degrees + any_degree,
      'flags': ['-march=armv8-a+crypto'],
    },
  }
endif

field_headers = {'0': []}
foreach m : nist_degrees
  field_headers += {
    m.to_string(): custom_target(
      input: 'generate/binary_field.py',
      output: f'gf_@m@.h',
      command: [build_python, '-B', '@INPUT@', m.to_string(), '@OUTPUT@'],
      depend_files: ['generate/karatsuba.py', 'generate/layouts.py', 'generate/straight_line.py'],
    ),
  }
endforeach

engines = []
foreach name, backend : backends
  foreach m : backend['degrees']
    engines += static_library(
      f'@name@_@m@',
      ['engine.c', field_headers[m.to_string()]],
      c_args: backend.get('flags', []) + [
        f'-DKL_ENGINE=kl_engine_@name@_@m@',
        f'-DKL_DEGREE=@m@',
        f'-DKL_FIELD_HEADER="gf_@m@.h"',
        '-DKL_LANES=@0@'.format(backend['lanes']),
        '-DKL_BACKEND_HEADER="field/@0@"'.format(backend['header']),
      ],
      gnu_symbol_visibility: 'hidden',
    )
  endforeach
endforeach

subdir('prime')
subdir('recode')
subdir('combs')
subdir('kleinian')

core = declare_dependency(
  include_directories: '.',
  link_with: static_library(
    'core',
    'api.c',
    'backends.c',
    'counting.c',
    'bench/timing.c',
    'prime/curve.c',
    recode_sources + comb_sources + kleinian_sources,
    link_with: engines,
    gnu_symbol_visibility: 'hidden',
  ),
)
