// The main job's model, on TroFi fold 0.
(import 'bilstm_ve.jsonnet') {
  data:: 'trofi/fold0',
  epochs:: 10,
}
