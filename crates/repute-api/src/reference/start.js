/* global SwaggerUIBundle */

SwaggerUIBundle({
  url: "/api/v2/openapi.json",
  dom_id: "#reference",
  deepLinking: true,
  tryItOutEnabled: true,
  defaultModelsExpandDepth: -1,
  validatorUrl: null,
});
